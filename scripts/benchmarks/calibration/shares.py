"""How often a claim comes out right, and how often it comes out of nothing."""

import math
from collections.abc import Iterable
from typing import Any

from ..measure import Figure

Z_95 = 1.96


def sampling_error(trials: int) -> float:
    """Two standard errors of a share near 5%, in percent."""
    return 200 * math.sqrt(0.05 * 0.95 / trials)


def coverage(name: str, hits: Iterable[bool]) -> Figure:
    """It is met unless it is significantly below 95%."""
    found = list(hits)
    least = round(95 - sampling_error(len(found)), 1)
    return Figure(name, 100 * sum(found) / len(found), f"% of {len(found)} cover", least=least)


def false_claims(name: str, claims: Iterable[bool]) -> Figure:
    """It is met unless it is significantly above 5%."""
    found = list(claims)
    most = round(5 + sampling_error(len(found)), 1)
    return Figure(name, 100 * sum(found) / len(found), f"% of {len(found)} claim", most=most)


def holds_elo(estimate: Any, truth: float) -> bool:
    low, high = estimate["elo_low"], estimate["elo_high"]
    return bool((low is None or low <= truth) and (high is None or truth <= high))


def holds_weight(weight: Any, truth: float) -> bool:
    return bool(abs(weight["value"] - truth) <= Z_95 * weight["stderr"])
