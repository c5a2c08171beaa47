"""Reads 补全成语 and 根据意思写成语."""

import re

from quiz.problems.forms.recall import COMPLETE, MEANING
from recommender.problems import BLANK

from .blanks import even_out_blanks, has_gap, mark_blanks
from .drafts import Draft
from .lexicon import fills
from .marked import Marked
from .normalise import EDGE_GAP, HAN, tidy
from .questions import Question

_SYLLABLE = "[a-zü\u00e0-\u0261]{1,6}"
# The pinyin of the missing character may stand before its gap.
_GAP = re.compile(rf"(?:{_SYLLABLE} ?)?(?:[（(【\[][\s_]*[）)】\]]|_+|[□○])")
_BETWEEN_WORDS = re.compile(rf"\s{{2,}}|[\t\n、；;。{EDGE_GAP}]|[①-⑳⑴-⒇]|[（(]\d+[）)]|\d+[.．、]")
# While words are measured, one character stands for a blank.
HOLE = "□"


def is_gapped_words(text: str, is_announced: bool = False) -> bool:
    """Whether a text is only idioms that lack characters. `is_announced`: its instruction says so."""
    words = gapped_words(text) if len(text) < 2000 else []
    if not words or not all(
        HOLE in word and re.fullmatch(f"[{HAN}{HOLE}，]{{3,17}}", word) for word in words
    ):
        return False
    short = [word for word in words if len(word) <= 4]
    if is_announced:
        pairs = [word for word in words if re.fullmatch(f"(?:.{{4}}|{HOLE})，(?:.{{4}}|{HOLE})", word)]
        return len(short + pairs) * 2 >= len(words) or not text.rstrip().endswith(("。", "！", "？"))
    return sum(bool(fills(word.replace(HOLE, BLANK))) for word in short[:6]) * 2 > len(words[:6])


def read_completion(question: Question) -> Draft:
    text = question.body.text.strip()
    if question.verbatim and BLANK in text:
        text = re.sub(" {2,}", "　", _evened(text))
    else:
        text = "　".join(gapped_words(text)).replace(HOLE, BLANK)
    return Draft(question.where, {"text": text, "task": COMPLETE})


def read_meanings(question: Question) -> Draft:
    text = question.body.text.strip()
    if question.verbatim and BLANK in text:
        return Draft(question.where, {"text": _evened(text).replace("  ", "　"), "task": MEANING})
    if re.search("[画划]线|加点", question.stem):
        text = question.body.bracketed().strip()
    if not has_gap(text):
        text = "\n".join(line + BLANK for line in text.split("\n"))
    text = tidy(Marked.of(mark_blanks(text, "").text)).text
    # Short clues stand side by side: 最快的速度——（ ） 最贵的字——（ ）
    text = re.sub(rf"(?<=—{BLANK})\s*(?=[^\n_]+—{BLANK})", "\n", text)
    return Draft(question.where, {"text": text, "task": MEANING})


def read_relatives(question: Question, relation: str) -> Draft:
    """画蛇添足——（ ） under 写出近义词. Each line says what it asks, since the instruction is not kept."""
    text = mark_blanks(question.body.text, "").text
    words = re.findall(rf"(?<![{HAN}”])([{HAN}]{{4,8}})[\s—–→：:-]*{BLANK}", text)
    if not words or len(words) != text.count(BLANK):
        return read_meanings(question)
    text = "\n".join(f"“{word}”的{relation}成语：{BLANK}" for word in words)
    return Draft(question.where, {"text": text, "task": MEANING})


def read_pinyin(question: Question) -> Draft | None:
    """看拼音写成语, where a row of pinyin may stand over a row of brackets."""
    text = question.body.text
    words = re.findall(f"{_SYLLABLE}(?: {_SYLLABLE}){{3}}", text)
    if not words or len(words) != len(_GAP.findall(text)) or re.search(f"[{HAN}]", text):
        return None
    return Draft(question.where, {"text": "\n".join(f"{word}：{BLANK}" for word in words), "task": MEANING})


def _evened(text: str) -> str:
    """Two blanks may stand side by side, as in ________学步."""
    return even_out_blanks(text, text.count(BLANK))


def gapped_words(text: str) -> list[str]:
    words: list[str] = []
    for part in _BETWEEN_WORDS.split(_GAP.sub(HOLE, text)):
        pieces: list[str] = []
        # One space may divide two idioms, or only pad a bracket.
        for piece in re.split(r"\s|[,，](?=.{4}[,，])|(?<=[,，].{4})[,，]", part):
            if pieces and len(pieces[-1] + piece) <= 4:
                pieces[-1] += piece
            else:
                pieces.append(piece)
        for piece in filter(None, pieces):
            fours = [piece[start : start + 4] for start in range(0, len(piece), 4)]
            words += fours if len(piece) % 4 == 0 and all(HOLE in four for four in fours) else [piece]
    return words
