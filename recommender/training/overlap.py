"""Keeps the sentences that a model is scored on out of its training."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from recommender.datafiles import DataError, read_lines
from recommender.problems import BLANK

RUN = 12
_NOT_A_LETTER = re.compile(r"[\W_]+")


def runs(text: str) -> set[str]:
    """Every run of 12 letters; punctuation does not count. A shorter text is one run."""
    letters = _NOT_A_LETTER.sub("", text)
    return {letters[start : start + RUN] for start in range(max(1, len(letters) - RUN + 1))}


class Exclusion:
    """The sentences of some files, or of all JSON lines, TOML and text files in some folders."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.runs: set[str] = set()
        for path in paths:
            files = [p for p in sorted(path.rglob("*")) if p.suffix in (".jsonl", ".json", ".toml", ".txt")]
            for file in files if path.is_dir() else [path]:
                for text in _sentences(_parse(file)):
                    self.runs |= runs(text)
        self.runs.discard("")

    def covers(self, left: str, idiom: str, right: str) -> bool:
        return not self.runs.isdisjoint(runs(left + idiom + right) | runs(left + right))


def _parse(path: Path) -> object:
    lines = [line for _, line in read_lines(path)]
    try:
        if path.suffix == ".toml":
            return tomllib.loads("\n".join(lines))
        if path.suffix == ".json":
            return json.loads("\n".join(lines))
        return [json.loads(line) if line.startswith("{") else line for line in lines]
    except ValueError as error:
        raise DataError(f"{path} cannot be read: {error}") from error


def _sentences(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _sentences(item)
    elif isinstance(value, dict):
        # Definitions are the one thing that the models are meant to read.
        yield from _sentences([item for key, item in value.items() if key != "definition"])
        text, options = value.get("text"), value.get("options")
        if isinstance(text, str) and isinstance(options, list):
            for option in options:
                filled = text
                for idiom in option if isinstance(option, list) else [option]:
                    filled = filled.replace(BLANK, str(idiom), 1)
                yield filled
