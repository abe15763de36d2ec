"""Running programs, and comparing what they cost."""

import json
import math
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARIES = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"


@dataclass
class Figure:
    name: str
    value: float
    detail: str = ""
    least: float = -math.inf
    most: float = math.inf

    def is_met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        target = f">= {self.least:g}" if math.isfinite(self.least) else f"<= {self.most:g}"
        verdict = "ok" if self.is_met() else "MISSED"
        if math.isinf(self.least) and math.isinf(self.most):
            target = verdict = ""
        return f"{self.name:<52} {self.value:>9.4g}  {target:<9} {verdict:<6} {self.detail}"


@dataclass
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float

    def json(self) -> Any:
        return json.loads(self.output)


@dataclass
class Bench:
    folder: Path
    rounds: int
    paths: dict[str, Path]

    def path(self, name: str) -> Path:
        if name not in self.paths:
            raise SystemExit(f"this benchmark needs --{name} PATH")
        return self.paths[name]

    def run(self, *command: str | Path) -> Run:
        """Runs a program in an empty folder, so that it never goes on with an earlier run."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        with (
            open(folder / "out", "w") as stdout,
            open(folder / "err", "w") as stderr,
        ):
            # GNU time, because a child of this process would inherit its peak memory.
            timed = ["time", "--format=%U %S %M", "--output=usage", *command]
            started = time.perf_counter()
            child = subprocess.run(
                timed,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                check=False,
            )
            seconds = time.perf_counter() - started
        output, errors = (folder / "out").read_text(), (folder / "err").read_text()
        if child.returncode != 0:
            raise SystemExit(f"{command} failed:\n{errors}")
        user, system, kilobytes = map(float, (folder / "usage").read_text().split())
        said = output if "--json" in command else output + errors
        return Run(said, seconds, user + system, kilobytes / 1024)

    def tuner(self, line: str) -> Run:
        return self.run(BINARIES / "tuner", *shlex.split(line), "--json")

    def ratio(
        self, name: str, top: Callable[[], float], bottom: Callable[[], float], least: float
    ) -> Figure:
        """The median of `top / bottom` over rounds in which the two take turns."""
        pairs = [(top(), bottom()) for _ in range(self.rounds)]
        ratios = [a / b for a, b in pairs]
        above, below = (statistics.median(side) for side in zip(*pairs))
        detail = f"{above:.4g} / {below:.4g}; rounds gave {min(ratios):.2f} to {max(ratios):.2f}"
        return Figure(name, statistics.median(ratios), detail, least=least)
