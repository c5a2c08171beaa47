"""What is known about an expression before any sentence is read. `calibrate` stores it with the weights."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from recommender.problems import Cloze

PRIORS_FILE = "priors.json"
CONNOTATIONS = {"褒义": 1, "中性": 0, "贬义": -1}


@dataclass
class Priors:
    # How many exam items offer an expression, and how many have it as their key.
    offered: Counter[str] = field(default_factory=Counter)
    keyed: Counter[str] = field(default_factory=Counter)
    # For an idiom that writers often misuse, idioms that say what they take it to mean.
    mistaken_for: dict[str, list[str]] = field(default_factory=dict)
    # For some of those, idioms that say what it does mean.
    means: dict[str, list[str]] = field(default_factory=dict)
    # 1 for praise and -1 for blame, as in CONNOTATIONS.
    connotations: dict[str, int] = field(default_factory=dict)
    # How often an expression occurs in the public text. Training saw at most 60 sentences of each.
    occurrences: Counter[str] = field(default_factory=Counter)

    def count_exam(self, problem: Cloze, answer: int, times: int = 1) -> None:
        """With `times` of -1, takes an item out of the counts again."""
        self.offered.update(dict.fromkeys(problem.idioms, times))
        self.keyed.update(dict.fromkeys(problem.options[answer], times))

    def key_odds(self, expression: str) -> float:
        """Smoothed towards 1 to 3, the odds of any option among four."""
        keyed = self.keyed[expression]
        return (keyed + 1) / (self.offered[expression] - keyed + 3)

    @classmethod
    def read(cls, folder: Path) -> "Priors":
        data = json.loads((folder / PRIORS_FILE).read_text(encoding="utf-8"))
        return cls(**data | {name: Counter(data[name]) for name in ("offered", "keyed", "occurrences")})

    def write(self, folder: Path) -> None:
        text = json.dumps(vars(self), ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        (folder / PRIORS_FILE).write_text(text + "\n", encoding="utf-8")
