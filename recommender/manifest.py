"""The small JSON file beside a model's weights: their checksums and the fitted calibration."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from recommender.interface import ModelUnavailable

MANIFEST = "model.json"
# Part of every model's version. Raise it when the code gives other predictions from the same files.
SCORING_REVISION = 2


@dataclass(frozen=True)
class Reliability:
    """How well `judge` finds misuse when a probability under the threshold raises an alarm."""

    threshold: float
    # The share of misused idioms that raise an alarm.
    caught: float
    # The share of correctly used idioms that raise one.
    false_alarms: float
    sample_size: int
    # The share of correct uses in ordinary exam passages that raise one, where that was measured.
    passage_false_alarms: float | None = None


@dataclass
class Calibration:
    """Weights by the name of the evidence that they multiply; what is not named counts for nothing."""

    # For choosing among options.
    choice: dict[str, float] = field(default_factory=lambda: {"meaning": 1, "usage": 1, "attended": 1})
    # The logarithm of the factor by which a problem's scores are multiplied.
    sharpness: dict[str, float] = field(default_factory=dict)
    # For ranking the whole dictionary.
    open: dict[str, float] = field(
        default_factory=lambda: {"meaning": 1, "usage": 1, "attended": 1, "frequency": 1}
    )
    # For the log-odds that an idiom is used correctly.
    fit: dict[str, float] = field(default_factory=lambda: {"expected": 0.5, "verdict": 0.5, "constant": 4})
    # `gated` is added to `choice` in proportion to the sigmoid of the problem's features, weighed by `gate`.
    gated: dict[str, float] = field(default_factory=dict)
    gate: dict[str, float] = field(default_factory=dict)


@dataclass
class Manifest:
    name: str
    checksums: dict[str, str]
    calibration: Calibration = field(default_factory=Calibration)
    reliability: Reliability | None = None

    @property
    def version(self) -> str:
        content = json.dumps([SCORING_REVISION, self.checksums, asdict(self.calibration)], sort_keys=True)
        return f"{self.name}-{hashlib.sha256(content.encode()).hexdigest()[:8]}"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            data = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            reliability = data["reliability"] and Reliability(**data["reliability"])
            return cls(data["name"], data["checksums"], Calibration(**data["calibration"]), reliability)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise _damaged(folder / MANIFEST, str(error)) from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    def verify(self, folder: Path) -> None:
        for name, expected in self.checksums.items():
            try:
                actual = checksum(folder / name)
            except OSError as error:
                raise _damaged(folder / name, str(error.strerror)) from error
            if actual != expected:
                raise _damaged(folder / name, f"its checksum is not the one in {MANIFEST}")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _damaged(path: Path, cause: str) -> ModelUnavailable:
    return ModelUnavailable(
        f"The model file {path} is missing or damaged ({cause}). Restore it from the repository "
        "(git restore recommender/weights), install the package again, or train the model anew."
    )
