"""Whether a text repeats part of an exam, whatever its script, punctuation or the idiom in its blank."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.script import to_simplified
from quiz.problems.forms import Form

# This many characters in a row are a quotation, whatever surrounds them.
QUOTATION = 10
# An idiom and the particle after it share three triples with an exam by chance.
FEWEST_TRIPLES = 4

__getattr__ = names_moved_from(__name__)


class Passage:
    """A text, made ready once to be held against many exams."""

    def __init__(self, text: str) -> None:
        self.text, self.bare = text, _bare(text)
        self.triples = _runs(self.bare, 3)


class Fingerprint:
    """An exam's texts, whole and sentence by sentence, indexed by their triples of characters."""

    def __init__(self, texts: Iterable[str]) -> None:
        pieces = {_bare(piece) for text in texts for piece in [text, *re.split("[。！？!?；;\n]", text)]}
        self._pieces = [(piece, len(_runs(piece, 3))) for piece in pieces]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, (piece, _) in enumerate(self._pieces):
            for triple in _runs(piece, 3):
                self._holders[triple].append(index)

    def overlaps(self, passage: Passage) -> bool:
        bare, triples = passage.bare, passage.triples
        counts = Counter(index for triple in triples for index in self._holders.get(triple, ()))
        for index, shared in counts.items():
            piece, size = self._pieces[index]
            smaller, larger = sorted([size, len(triples)])
            if 2 * shared >= (smaller if shared >= FEWEST_TRIPLES else larger):
                return True
            if shared >= FEWEST_TRIPLES and any(run in bare for run in _runs(piece, QUOTATION)):
                return True
        return False


def bare_texts(form: Form) -> set[str]:
    """Two questions that share one of these are the same, but for script, punctuation or options."""
    return {_bare(text) for text in form.texts} - {""}


def _bare(text: str) -> str:
    """Only the Chinese characters, simplified."""
    return to_simplified(
        re.sub("[^\u3400-\u9fff\U00020000-\U0003ffff]", "", unicodedata.normalize("NFKC", text))
    )


def _runs(text: str, length: int) -> set[str]:
    return {text[start : start + length] for start in range(len(text) - length + 1)}
