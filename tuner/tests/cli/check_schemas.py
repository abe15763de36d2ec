"""Checks every set and experiment of the project against the schemas in this folder."""

import json
import sys
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator

project = Path(sys.argv[1])
patterns = {
    "set": ["configs/sets/*", "configs/templates/set.toml", "tuner/tests/stored/*/set.toml"],
    "experiment": [
        "configs/experiments/*",
        "configs/templates/experiment.toml",
        "tuner/tests/stored/**/experiment.toml",
    ],
}
mistakes = {
    "set": ["material.knigt = 300", "pawn.doubled = [1, 2]", "search.hash_mb = 0"],
    "experiment": ["[[step]]\nkind = 'match'\ngmes = 5", "[[step]]\nkind = 'fit'\nlabel = 'x'"],
}
for kind, places in patterns.items():
    schema = json.loads(Path(f".schemas/{kind}.json").read_text())
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    for pattern in places:
        files = list(project.glob(pattern))
        assert files, pattern
        for file in files:
            errors = list(validator.iter_errors(tomllib.loads(file.read_text())))
            assert not errors, (file, [it.message[:200] for e in errors for it in [e, *e.context]])
    for text in mistakes[kind]:
        assert not validator.is_valid(tomllib.loads(text)), text
