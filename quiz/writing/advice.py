"""Idioms for a writer's blank, and doubts about the idioms that they have used."""

from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from quiz.idioms.models import Idiom
from quiz.idioms.queries import entries_for
from quiz.idioms.script import keeping_offsets, to_simplified
from quiz.problems.rows import Row, Word
from quiz.problems.segments import segments, strongest_words
from quiz.system.client import system
from quiz.writing.text import Occurrence, find_idioms, possible_idioms
from recommender.interface import Prediction
from recommender.loading import check_reliability
from recommender.manifest import Reliability
from recommender.problems import BLANK, Cloze

ALTERNATIVES = 3
MAX_IDIOMS = 40


@dataclass
class Finding:
    idiom: Idiom
    written: str
    # The text between the idiom before and this one.
    before: str
    fit: float
    is_doubtful: bool
    alternatives: list[Word] = field(default_factory=list)


@dataclass
class Check:
    findings: list[Finding]
    rest: str
    reliability: Reliability


def suggest(text: str) -> list[Row]:
    """Ten idioms for the text's one blank."""
    prediction = _recommend(_simplified(text))
    entries = entries_for(suggestion["idiom"] for suggestion in prediction.top[0])
    return [
        Row(
            str(rank),
            suggestion["idiom"],
            [entries.get(suggestion["idiom"], suggestion["idiom"])],
            suggestion["probability"],
            segments=segments(text, attention, fills=[suggestion["idiom"]]),
            strongest=strongest_words(text, attention),
        )
        for rank, (suggestion, attention) in enumerate(
            zip(prediction.top[0], prediction.attention, strict=True), 1
        )
    ]


def check(text: str) -> Check:
    simplified = _simplified(text)
    entries = entries_for(possible_idioms(simplified))
    places = find_idioms(simplified, entries)
    if len(places) > MAX_IDIOMS:
        message = _("The text has %(count)d idioms; the limit is %(limit)d. Send it in parts.")
        raise ValidationError(message, params={"count": len(places), "limit": MAX_IDIOMS})
    findings, done = [], 0
    for place in places:
        left, right = _context(simplified, place)
        idiom = entries[simplified[place.start : place.end]]
        # One sentence a turn, so that a learner's question never waits long for the model.
        [fit] = system.judge([(left + idiom.text + right, len(left), len(left) + len(idiom.text))])
        is_doubtful = fit < _reliability().threshold
        finding = Finding(idiom, text[place.start : place.end], text[done : place.start], fit, is_doubtful)
        if is_doubtful:
            finding.alternatives = _alternatives(left + BLANK + right, idiom)
        findings.append(finding)
        done = place.end
    return Check(findings, text[done:], _reliability())


def _simplified(text: str) -> str:
    """What the model reads. Offsets must hold for the writer's own text too."""
    return keeping_offsets(to_simplified, text)


def _context(text: str, place: Occurrence) -> tuple[str, str]:
    return text[place.sentence_start : place.start], text[place.end : place.sentence_end]


def _reliability() -> Reliability:
    return check_reliability(system.version().partition("-")[0])


def _recommend(text: str) -> Prediction:
    return system.predict([Cloze(text)])[1][0]


def _alternatives(text: str, used: Idiom) -> list[Word]:
    others = [s["idiom"] for s in _recommend(text).top[0] if s["idiom"] != used.text][:ALTERNATIVES]
    entries = entries_for(others)
    return [entries.get(idiom, idiom) for idiom in others]
