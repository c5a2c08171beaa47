"""Which idiom a sentence tests."""

import re
from dataclasses import dataclass

from .drafts import Idioms
from .lexicon import likely_idioms
from .marked import BOLD, DOTTED, UNDERLINED, Marked
from .normalise import HAN, tidy

_WORD = f"[{HAN}][{HAN}，]{{0,18}}[{HAN}]"
# Markup, which is not part of the sentence.
_FENCED = re.compile(rf"(?:[【\[〔{{「]|[_*]+|<[ub]>|<em>) *({_WORD}) *(?:[】\]〕}}」]|[_*]+|</[ub]>|</em>)")
_IN_PARENTHESES = re.compile(rf"[（(] *({_WORD}) *[）)]")
_QUOTED = re.compile(rf"[“\"‘]({_WORD})[”\"’]")
# Text copied from a PDF gets spaces where the type changes.
_SPACED = re.compile(rf"(?<=\S) +([{HAN}]{{4,8}})(?= |[，。；！？．]|$)")
_LONGEST = 16


@dataclass(frozen=True)
class Tested:
    text: str
    # The likeliest comes first. Several mean that the source does not say which.
    candidates: list[str]
    marked: bool = False
    # Neither a mark nor the dictionary vouches for it.
    guessed: bool = False


def find_tested(sentence: Marked, idioms: Idioms, explanation: str = "") -> Tested:
    spaced = _SPACED.findall(sentence.text)
    plain = sentence = tidy(sentence)
    for mark in (DOTTED, UNDERLINED, BOLD):
        if words := _marked_words(sentence, mark, idioms):
            text = sentence.sub(re.compile("_+"), "").text if mark == UNDERLINED else sentence.text
            return Tested(text, words, marked=True)
    for pattern in (_FENCED, _IN_PARENTHESES):
        matches = list(pattern.finditer(plain.text))
        chosen = [match for match in matches if match[1] in idioms]
        if not chosen and pattern is _FENCED and not idioms_in(plain.text, idioms):
            chosen = matches
        chosen = chosen or [match for match in matches if match[0][0] in "【_*<"]
        if chosen:
            text = plain.text
            for match in reversed(chosen):
                text = text[: match.start()] + match[1] + text[match.end() :]
            return Tested(text, list(dict.fromkeys(match[1] for match in chosen)), marked=True)
    found = idioms_in(plain.text, idioms)
    for hinted in ([i for i in found if i in explanation], [i for i in found if i in spaced]):
        if len(hinted) == 1:
            return Tested(plain.text, hinted)
    if not found:
        return Tested(plain.text, (likely_idioms(plain.text) or spaced)[-1:], guessed=True)
    quoted = _QUOTED.findall(plain.text)
    # The clause that a paper tests usually comes after the one that sets the scene.
    return Tested(plain.text, sorted(found, key=lambda idiom: idiom in quoted)[::-1])


def idioms_in(text: str, idioms: Idioms) -> list[str]:
    """The dictionary's idioms in a text, in order, without those inside a longer one."""
    found, covered = [], 0
    for start in range(len(text) - 2):
        for end in range(min(len(text), start + _LONGEST), max(start + 3, covered), -1):
            if text[start:end] in idioms:
                found.append(text[start:end])
                covered = end
                break
    return list(dict.fromkeys(found))


def _marked_words(sentence: Marked, mark: int, idioms: Idioms) -> list[str]:
    text = sentence.text
    spans: list[tuple[int, int]] = []
    for start, end in sentence.spans(mark):
        # The comma inside a saying carries no dot.
        if spans and text[spans[-1][1] : start] in ("，", ",", "、"):
            first, second = text[slice(*spans[-1])], text[start:end]
            if text[spans[-1][0] : end] in idioms or not (first in idioms and second in idioms):
                start = spans.pop()[0]
        spans.append((start, end))
    words = []
    for start, end in spans:
        word = text[start:end].strip("，。、；：！？,.“”‘’_ ")
        if not word or len(word) > 20 or (mark == BOLD and end - start >= len(text) - 1):
            continue
        if word not in idioms:  # the mark may stop a character short, or run a character over
            nearby = idioms_in(text[max(0, start - 1) : end + 1], idioms)
            word = next((i for i in nearby if abs(len(i) - len(word)) == 1), word)
        if len(word) > 1:
            words.append(word)
    return sorted(dict.fromkeys(words), key=lambda word: word not in idioms)
