"""The idioms of a writer's text, with those that are misspelt or may be misused."""

import hashlib
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from quiz.idioms.models import Idiom
from quiz.idioms.queries import entries_for
from quiz.idioms.script import keeping_offsets, to_simplified, to_traditional
from quiz.problems.rows import Word
from quiz.system.client import system
from quiz.system.consultations import while_patient
from quiz.writing.spelling import find_spellings
from quiz.writing.text import Occurrence, replacement, unwrapped
from recommender.loading import check_reliability
from recommender.manifest import Reliability
from recommender.problems import BLANK, Cloze

ALTERNATIVES = 3
MAX_IDIOMS = 400
# The model reads no further from an idiom than this.
CONTEXT = 200
# A finding is shown with this much of its sentence on each side.
QUOTED = 16

# By `Use.name`: the probability that the use is right and, if it is doubted, idioms to put in its place.
Verdicts = dict[str, tuple[float, list[str]]]


@dataclass
class Finding:
    idiom: Idiom
    written: str
    # The text between the idiom before and this one.
    before: str
    # None for a misspelt idiom, and for one that has not been judged yet.
    fit: float | None
    is_doubtful: bool
    alternatives: list[Word] = field(default_factory=list)
    start: int = 0
    is_misspelt: bool = False
    is_traditional: bool = False
    # Its sentence, just before and just after it.
    lead: str = ""
    tail: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def suggestions(self) -> list[str]:
        """The alternatives, in the writer's own script."""
        if not self.is_traditional:
            return [str(word) for word in self.alternatives]
        return [getattr(word, "traditional", "") or to_traditional(str(word)) for word in self.alternatives]

    @property
    def replacements(self) -> list[tuple[str, str]]:
        return [(idiom, replacement(self.start, idiom, self.written)) for idiom in self.suggestions]


@dataclass
class Check:
    findings: list[Finding]
    rest: str
    reliability: Reliability
    verdicts: Verdicts = field(default_factory=dict)

    @property
    def done(self) -> int:
        return sum(finding.is_misspelt or finding.fit is not None for finding in self.findings)

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_misspelt or finding.is_doubtful]


@dataclass(frozen=True)
class Use:
    left: str
    idiom: str
    right: str

    @property
    def name(self) -> str:
        return hashlib.sha256(repr((system.version(), self)).encode()).hexdigest()[:12]


def check(text: str, earlier: Verdicts | None = None) -> Check:
    """With the verdicts of an earlier check, even none, the model works only as long as a page can wait."""
    flow, offsets = unwrapped(text)
    simplified = keeping_offsets(to_simplified, flow)
    places = find_spellings(flow)
    if len(places) > MAX_IDIOMS:
        message = _("The text has %(count)d idioms; the limit is %(limit)d. Send it in parts.")
        raise ValidationError(message, params={"count": len(places), "limit": MAX_IDIOMS})
    entries = entries_for(idiom for _place, idioms, _is_misspelt in places for idiom in idioms)
    uses = {
        place: _use(simplified, place, entries[idioms[0]].text)
        for place, idioms, is_misspelt in places
        if not is_misspelt
    }
    reliability = check_reliability(system.version().partition("-")[0])
    verdicts = _judge(list(uses.values()), reliability.threshold, earlier)
    entries |= entries_for(idiom for _fit, idioms in verdicts.values() for idiom in idioms)
    findings, done = [], 0
    for place, idioms, is_misspelt in places:
        start, end = offsets[place.start], offsets[place.end - 1] + 1
        fit, others = (None, idioms) if is_misspelt else verdicts.get(uses[place].name, (None, []))
        sentence = slice(place.sentence_start, place.sentence_end)
        lead, tail = flow[sentence.start : place.start], flow[place.end : sentence.stop]
        finding = Finding(
            entries[idioms[0]],
            text[start:end],
            text[done:start],
            fit,
            is_doubtful=fit is not None and fit < reliability.threshold,
            alternatives=[entries.get(idiom, idiom) for idiom in others],
            start=start,
            is_misspelt=is_misspelt,
            is_traditional=flow[sentence] != simplified[sentence],
            lead="…" * (len(lead) > QUOTED) + lead[-QUOTED:],
            tail=tail[:QUOTED] + "…" * (len(tail) > QUOTED),
        )
        findings.append(finding)
        done = end
    return Check(findings, text[done:], reliability, verdicts)


def _use(text: str, place: Occurrence, idiom: str) -> Use:
    left, right = text[place.sentence_start : place.start], text[place.end : place.sentence_end]
    return Use(left[-CONTEXT:], idiom, right[:CONTEXT])


def _judge(uses: list[Use], threshold: float, earlier: Verdicts | None) -> Verdicts:
    names = {use.name: use for use in uses}
    verdicts = {name: verdict for name, verdict in (earlier or {}).items() if name in names}
    waiting = [(name, use) for name, use in names.items() if name not in verdicts]
    # One sentence a call, so that a learner's question never waits long for the model.
    for name, use in waiting if earlier is None else while_patient(waiting):
        [fit] = system.judge([(use.left + use.idiom + use.right, len(use.left), len(use.left + use.idiom))])
        verdicts[name] = fit, _alternatives(use) if fit < threshold else []
    return verdicts


def _alternatives(use: Use) -> list[str]:
    gapped = BLANK.join(side.replace("_", "") for side in (use.left, use.right))
    _version, [prediction] = system.predict([Cloze(gapped)])
    return [best["idiom"] for best in prediction.top[0] if best["idiom"] != use.idiom][:ALTERNATIVES]
