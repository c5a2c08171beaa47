"""Reads files of problems and of training sentences, in this project's shape, the paper's or ChID's."""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from recommender.priors import CONNOTATIONS
from recommender.problems import (
    BLANK,
    MAX_IDIOM_LENGTH,
    Cloze,
    Coherence,
    Problem,
    ProblemError,
    parse_problem,
)

T = TypeVar("T")
PAPER_BLANK = re.compile("[～~]")
CHID_BLANK = re.compile(r"#idiom\d*#")


class DataError(ValueError):
    """A file cannot be used; the message names the place and the cause."""


class Abstention(ProblemError):
    """The line is a sound question, of a form that the models do not answer."""


class Keyed(NamedTuple):
    problem: Problem
    # The index of the right choice, or the idioms of a cloze without options.
    answer: int | tuple[str, ...]
    # The share of people who answer rightly, where the file gives it.
    human: float | None = None


class Use(NamedTuple):
    """An idiom between two stretches of text."""

    left: str
    idiom: str
    right: str
    source: str
    correct: bool = True
    # Whether the sentence came with a label of right or wrong.
    judged: bool = False

    @property
    def text(self) -> str:
        return self.left + self.idiom + self.right


class Note(NamedTuple):
    """What a teacher would warn of in an idiom."""

    idiom: str
    mistaken_for: list[str]
    means: list[str]
    connotation: str | None


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not empty; `-` is standard input. Bad bytes become U+FFFD."""
    opener: Callable[..., Any] = gzip.open if path.suffix == ".gz" else open
    source = sys.stdin.fileno() if str(path) == "-" else path
    try:
        with opener(source, "rt", encoding="utf-8-sig", errors="replace") as file:
            yield from ((number, line.strip()) for number, line in enumerate(file, 1) if line.strip())
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from error


def read_file(path: Path, parse: Callable[[str], T]) -> Iterator[T]:
    for number, line in read_lines(path):
        try:
            yield parse(line)
        except ProblemError as error:
            raise DataError(f"{path}, line {number}: {error}") from error


def parse_record(line: str) -> dict[str, Any]:
    """A line of any of the three formats, as an object in this project's."""
    if line.startswith("\ufffd") or "\x00" in line or line.count("\ufffd") > len(line) // 20:
        raise ProblemError("the line is not UTF-8 text; save the file as UTF-8")
    idiom, comma, query = line.partition(",")
    if line[0] not in '{["' and comma and PAPER_BLANK.search(query):
        return {"idiom": idiom.strip(), "text": PAPER_BLANK.sub(BLANK, query)}
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ProblemError(f"the line is neither JSON ({error}) nor idiom,sentence with ～") from error
    if not isinstance(record, dict):
        raise ProblemError("a problem must be a JSON object")
    return _from_chid(record) if isinstance(record.get("content"), str) else record


def _from_chid(record: dict[str, Any]) -> dict[str, Any]:
    """ChID gives each blank its own candidates; FewCLUE's version has one blank and a flat list."""
    text = CHID_BLANK.sub(BLANK, record["content"])
    candidates, truth = record.get("candidates"), record.get("groundTruth")
    if isinstance(candidates, list) and all(isinstance(candidate, str) for candidate in candidates):
        return {"text": text, "options": candidates, "answer": record.get("answer")}
    return {"text": text, "candidates": candidates, "idioms": truth}


def parse_problems(line: str) -> list[Problem]:
    """The line's problem without its key. A ChID passage gives one problem for each blank."""
    return [parse_problem(record) for record in _split_blanks(_answerable(parse_record(line)))]


def parse_keyed(line: str) -> list[Keyed]:
    keyed = []
    for record in _split_blanks(_answerable(parse_record(line))):
        problem = parse_problem(record)
        human = record.get("human")
        if human is not None and (type(human) not in (int, float) or not 0 <= human <= 1):
            raise ProblemError('"human" must be a share from 0 to 1')
        keyed.append(Keyed(problem, _key(record, problem), human))
    return keyed


def _answerable(record: dict[str, Any]) -> dict[str, Any]:
    if "sentences" not in record:
        if isinstance(record.get("question"), str) and "text" not in record:
            raise Abstention("the models do not answer plain questions")
        if "task" in record and isinstance(record.get("text"), str) and not record.get("options"):
            raise Abstention("the models do not answer recall questions")
    return record


def _split_blanks(record: dict[str, Any]) -> list[dict[str, Any]]:
    if not record.get("candidates") or "options" in record or not isinstance(record.get("text"), str):
        return [record]
    pieces, candidates = record["text"].split(BLANK), record["candidates"]
    if not isinstance(candidates, list) or len(candidates) != len(pieces) - 1:
        raise ProblemError('"candidates" must hold one list for each blank')
    truth = record.get("idioms")
    if not isinstance(truth, list) or len(truth) != len(candidates):
        truth = [None] * len(candidates)
    records = []
    for blank, (options, idiom) in enumerate(zip(candidates, truth, strict=True), 1):
        # The other blanks become an ellipsis: their keys must not be seen.
        text = "……".join(pieces[:blank]) + BLANK + "……".join(pieces[blank:])
        answer = options.index(idiom) if isinstance(options, list) and idiom in options else None
        records.append({"text": text, "options": options, "answer": answer})
    return records


def _key(record: dict[str, Any], problem: Problem) -> int | tuple[str, ...]:
    answer = record.get("answer")
    if isinstance(problem, Cloze) and not problem.options:
        key = record.get("idioms") or record.get("idiom") or answer
        idioms = key if isinstance(key, list) else [key] * (problem.blanks if "idiom" in record else 1)
        if len(idioms) != problem.blanks or not all(_is_idiom(idiom) for idiom in idioms):
            raise ProblemError('a cloze without options needs one idiom for each blank as its "answer"')
        return tuple(str(idiom).strip() for idiom in idioms)
    if type(answer) is not int or not 0 <= answer < problem.choice_count:
        raise ProblemError(f'"answer" must be an index from 0 to {problem.choice_count - 1}')
    return answer


def _is_idiom(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value.strip()) <= MAX_IDIOM_LENGTH


def read_problems(path: Path) -> list[Keyed]:
    """Without the questions that the models do not answer."""
    return read_answerable(path)[0]


def read_answerable(path: Path) -> tuple[list[Keyed], int]:
    """The problems that the models answer, and the number of the others."""

    def parse(line: str) -> list[Keyed]:
        try:
            return parse_keyed(line)
        except Abstention:
            return []

    lines = list(read_file(path, parse))
    return [keyed for line in lines for keyed in line], lines.count([])


def read_uses(path: Path) -> list[Use]:
    """Training sentences. Those that name no source take the first word of the file's name."""
    source = re.split(r"[-.]", path.name)[0]
    return [use for line in read_file(path, lambda line: _parse_uses(line, source)) for use in line]


def _parse_uses(line: str, source: str) -> list[Use]:
    record = parse_record(line)
    source = str(record.get("source", source))
    if "correct" in record:
        idiom, text = record.get("idiom"), record.get("text")
        if not (isinstance(text, str) and isinstance(idiom, str) and _is_idiom(idiom) and idiom in text):
            raise ProblemError('a judged sentence needs a "text" that contains its "idiom"')
        if not isinstance(record["correct"], bool):
            raise ProblemError('"correct" must be true or false')
        return [Use(*text.partition(idiom), source, record["correct"], judged=True)]
    problem = parse_problem(record)
    key = _key(record, problem)
    if isinstance(problem, Coherence) and isinstance(key, int):
        # The key names all the sentences that are as asked, so it settles the others too.
        return [
            Use(
                *s.text.partition(s.idiom),
                source,
                (i in problem.choices[key]) == (problem.ask == "correct"),
                True,
            )
            for i, s in enumerate(problem.sentences)
        ]
    if not isinstance(problem, Cloze):
        raise ProblemError("a training sentence must be a cloze")
    idioms = problem.options[key] if isinstance(key, int) else key
    pieces = problem.text.split(BLANK)
    parts = [part for pair in zip(pieces, [*idioms, ""], strict=True) for part in pair]
    return [
        Use("".join(parts[:i]), parts[i], "".join(parts[i + 1 :]), source)
        for i in range(1, len(parts) - 1, 2)
    ]


def read_definitions(path: Path) -> dict[str, str]:
    """The paper's `chengyu,definition` lines."""

    def parse(line: str) -> tuple[str, str]:
        idiom, comma, definition = line.partition(",")
        if not comma or not _is_idiom(idiom):
            raise ProblemError("expected idiom,definition")
        return idiom.strip(), definition.strip()

    return dict(read_file(path, parse))


def read_counts(path: Path) -> dict[str, int]:
    def parse(line: str) -> tuple[str, int]:
        idiom, _, count = line.partition("\t")
        if not _is_idiom(idiom) or not count.strip().isdecimal():
            raise ProblemError("a line must be an idiom, a tab and a whole number")
        return idiom, int(count)

    return dict(read_file(path, parse))


def read_notes(path: Path) -> list[Note]:
    def parse(line: str) -> Note:
        record = parse_record(line)
        idiom, connotation = record.get("idiom"), record.get("connotation")
        mistaken, means = record.get("mistaken_for", []), record.get("means", [])
        if not all(
            isinstance(idioms, list) and all(map(_is_idiom, idioms)) for idioms in ([idiom], mistaken, means)
        ):
            raise ProblemError('a note needs an "idiom"; "mistaken_for" and "means" must be lists of idioms')
        if connotation not in (None, *CONNOTATIONS):
            raise ProblemError(f'"connotation" must be one of {", ".join(CONNOTATIONS)}')
        return Note(str(idiom), mistaken, means, connotation)

    return list(read_file(path, parse))
