"""补充成语并解释 asks for characters, which the site can mark, and for meanings, which it cannot."""

import re
from dataclasses import replace

from .drafts import Idioms
from .lexicon import set_phrases
from .marked import Marked
from .normalise import HAN
from .questions import Question
from .recall import HOLE, gapped_words, is_gapped_words

_ASKS_FOR_BOTH = re.compile(r"[补填][^。\n]*(?:并|再|然后)[^。\n]{0,6}(?:解释|意思|释义)[^\n。：:]*[。：:]?")
_ROOM_FOR_MEANING = re.compile(
    rf"(?:\s*(?:意思|解释|释义|词义)[：:]?| *[：:—]+|\s+(?=_{{6}})) *(?:_++|[（(]\s*[）)])(?![{HAN}])。?"
)
_POINTS = re.compile(r"\s*[（(][^（）()]*\d\s*分[）)]")


def without_glosses(question: Question, idioms: Idioms) -> Question:
    """Only the idioms to complete. The meanings in the key become the explanation."""
    own = _ASKS_FOR_BOTH.search(question.body.text[:80])
    if question.options or not (own or _ASKS_FOR_BOTH.search(question.heading)):
        return question
    body = question.body[own.end() if own else 0 :].sub(_POINTS, "").sub(_ROOM_FOR_MEANING, "  ")
    if re.search(r"[（(]\s*[）)]", body.text):  # then lines are for the meanings
        body = body.sub(re.compile("_+"), "  ")
    if not is_gapped_words(body.text, is_announced=True):
        return question
    completed = [(key, _completed(body, key, idioms)) for key in question.keys]
    keys = [words or key for key, words in completed]
    glosses = [key for key, words in completed if len(key) > len(words) > 0]
    explanation = "\n".join([*glosses, question.explanation]).strip()
    return replace(question, body=body, keys=keys, explanation=explanation, form=question.form or "complete")


def _completed(body: Marked, key: str, idioms: Idioms) -> str:
    """The idioms that words of the key make of the gapped ones, in turn. Empty if one is left open."""
    pieces, found = iter(re.findall(f"[{HAN}]+", key)), []
    for word in gapped_words(body.text):
        tried = (_filled(word, piece) for piece in pieces)
        found.append(next((whole for whole in tried if whole in idioms or whole in set_phrases()), ""))
    return " ".join(found) if all(found) else ""


def _filled(word: str, piece: str) -> str:
    if len(piece) == word.count(HOLE):
        return word.replace(HOLE, "{}").format(*piece)
    return piece if re.fullmatch(word.replace(HOLE, "."), piece) else ""
