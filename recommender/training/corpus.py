"""Gathers what a model learns from: sentences, definitions and related idioms."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from recommender.datafiles import DataError, Keyed, Use, read_definitions, read_file, read_problems, read_uses
from recommender.lexicon import own_definitions, packaged_definitions
from recommender.problems import BLANK, Cloze, ProblemError
from recommender.slots import REACH
from recommender.training.overlap import Exclusion

# An idiom that stands in another's sentence gives a further example, until it has this many.
ENOUGH_EXAMPLES = 100
# Characters kept on each side of a sentence's idiom in tuning, where every one costs CPU time.
TUNING_REACH = 64


@dataclass
class Corpus:
    uses: list[Use]
    # Sentences labelled as right or wrong, without those held out for calibration.
    judged: list[Use]
    definitions: dict[str, list[str]]
    synonyms: dict[str, list[str]]
    antonyms: dict[str, list[str]]
    excluded: int

    def __post_init__(self) -> None:
        self.counts = Counter(use.idiom for use in self.uses)
        self.trained = sorted(self.counts)
        self.idioms = self.trained + sorted(self.definitions.keys() - self.counts.keys())


class ExamItem(NamedTuple):
    problem: Cloze
    answer: int


@dataclass
class TuningData:
    uses: list[Use]
    exams: list[ExamItem]
    judged: list[Use]


def is_held_out(idiom: str) -> bool:
    """A quarter of the idioms give no judged sentence to training, so that calibration meets new ones."""
    return zlib.crc32(idiom.encode()) % 4 == 0


def gather(
    sentence_files: Sequence[Path],
    definition_files: Sequence[Path],
    related_file: Path | None,
    excluded_paths: Sequence[Path],
) -> Corpus:
    definitions: dict[str, list[str]] = defaultdict(list)
    for source in [own_definitions(), packaged_definitions(), *map(read_definitions, definition_files)]:
        for idiom, definition in source.items():
            definitions[idiom].append(definition)

    exclusion = Exclusion(excluded_paths)
    read = [use for path in sentence_files for use in read_uses(path)]
    kept = [use for use in read if not exclusion.covers(use.left, use.idiom, use.right)]
    allowed = [_windowed(use) for use in kept if not (use.judged and is_held_out(use.idiom))]
    uses = [use for use in allowed if use.correct]
    if len({use.idiom for use in uses}) < 2:
        raise DataError("training needs sentences for at least two idioms")
    uses += list(_other_idioms(uses, set(definitions)))

    related = list(read_file(related_file, _parse_related)) if related_file else []
    return Corpus(
        uses,
        judged=[use for use in allowed if use.judged],
        definitions=dict(definitions),
        synonyms={idiom: synonyms for idiom, synonyms, _ in related},
        antonyms={idiom: antonyms for idiom, _, antonyms in related},
        excluded=len(read) - len(kept),
    )


def read_exams(paths: Sequence[Path], exclusion: Exclusion) -> list[ExamItem]:
    """The files' keyed clozes with options, less those that overlap the excluded sentences."""
    items = keyed_clozes(keyed for path in paths for keyed in read_problems(path))
    return [item for item in items if not exclusion.covers("", item.problem.text, "")]


def keyed_clozes(items: Iterable[Keyed]) -> list[ExamItem]:
    return [ExamItem(p, answer) for p, answer, _ in items if isinstance(p, Cloze) and isinstance(answer, int)]


def offers_idioms(item: ExamItem) -> bool:
    return any(len(option) >= len(BLANK) for option in item.problem.options[0])


def is_for_calibration(item: ExamItem) -> bool:
    """Tuning leaves these items out, so that calibration sees how the network does on new ones."""
    return zlib.crc32(item.problem.text.encode()) % 4 == 0


def gather_for_tuning(
    sentence_files: Sequence[Path], exam_files: Sequence[Path], excluded_paths: Sequence[Path], per_idiom: int
) -> TuningData:
    """With exam files, sentences are kept only for the idioms that those offer or that the site teaches."""
    exclusion = Exclusion(excluded_paths)
    exams = read_exams(exam_files, exclusion)
    wanted = {idiom for problem, _ in exams for idiom in problem.idioms} | own_definitions().keys()
    read = [use for path in sentence_files for use in read_uses(path)]
    kept = [use for use in read if not exclusion.covers(use.left, use.idiom, use.right)]
    by_idiom: dict[str, list[Use]] = defaultdict(list)
    for use in kept:
        if not use.judged and (use.idiom in wanted or not exams):
            by_idiom[use.idiom].append(_windowed(use, TUNING_REACH))
    # Broadcast news comes last, as the first training had much of it. The checksum is a fixed shuffle.
    uses = [
        use
        for found in by_idiom.values()
        for use in sorted(found, key=lambda u: (u.source == "news", zlib.crc32(u.text.encode())))[:per_idiom]
    ]
    tuned_on = [item for item in exams if offers_idioms(item) and not is_for_calibration(item)]
    data = TuningData(uses, tuned_on, [use for use in kept if use.judged])
    if not (data.uses or data.exams or data.judged):
        raise DataError("there is nothing to tune on")
    return data


def _windowed(use: Use, reach: int = REACH) -> Use:
    return use._replace(left=use.left[-reach:], right=use.right[:reach])


def _other_idioms(uses: list[Use], dictionary: set[str]) -> Iterator[Use]:
    counts = Counter(use.idiom for use in uses)
    known = dictionary | counts.keys()
    seen = {(use.left[-8:], use.idiom, use.right[:8]) for use in uses}
    for use in uses:
        text = use.text
        for start in range(len(text) - 3):
            idiom = text[start : start + 4]
            if idiom not in known or counts[idiom] >= ENOUGH_EXAMPLES:
                continue
            left, right = text[:start], text[start + 4 :]
            apart = start + 4 <= len(use.left) or len(left) >= len(use.left) + len(use.idiom)
            if apart and (left[-8:], idiom, right[:8]) not in seen:
                seen.add((left[-8:], idiom, right[:8]))
                counts[idiom] += 1
                yield _windowed(Use(left, idiom, right, use.source))


def _parse_related(line: str) -> tuple[str, list[str], list[str]]:
    try:
        record = json.loads(line)
        return record["idiom"], list(record["synonyms"]), list(record["antonyms"])
    except (ValueError, KeyError, TypeError) as error:
        raise ProblemError('expected {"idiom", "synonyms", "antonyms"}') from error
