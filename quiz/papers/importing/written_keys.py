"""Divides written answers among their questions and blanks."""

import re

from recommender.problems import BLANK

from .drafts import Idioms
from .normalise import HAN

_BLANK_NAME = re.compile(
    r"([①-⑳⑴-⒇]|[（(]\d{1,2}[）)]|第[一二三四五六\d][空处]|(?<![\w])(?:[A-J甲乙丙丁]\s*[：:.．、处]|\d{1,2}[.．、]))"
)
_MARKING_NOTE = re.compile(
    r"[（(][^（）()]*(?:\d\s*分|即可|给分|得分|不唯一|不能|不可)[^（）()]*[）)]|(?:评分|每[空处])[^①-⑩]*"
    r"|(?:参考)?示例[一二三\d]?|答案不唯一|(?:意思对|符合语境)即可"
)
_ORDERED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇甲乙丙丁ABCDEFGHIJ一二三四五六"
_WORDS = re.compile(f"[{HAN}]+(?:，[{HAN}]+)?")


def single_keys(text: str) -> list[str]:
    """The keys in a run without numbers, such as BBCBD or 画蛇添足、废寝忘食."""
    text = re.sub("(或者?)[：:]", r"\1", _MARKING_NOTE.sub(" ", text))
    if re.fullmatch(rf"(?:[A-J甲乙丙丁]\s*[：:.．、处]\s*[{HAN}/]{{3,}}[\s；;]*)+", text) or re.search(
        rf"[①-⑳]\s*[{HAN}A-J]", text
    ):
        return [piece.strip(" \n；;，、") for piece in _BLANK_NAME.split(text)[2::2]]
    text = re.sub(r"\s*([/／]|[（(](?![A-J])|或者?)\s*", r"\1", re.sub(r"[（(]\d{1,2}[）)]", " ", text))
    # Letters come in runs of five or so. A shorter run among them is the key of one question.
    runs = [len(run) for run in re.findall("[A-Ja-j]+", text)]
    letters = "[A-Ja-j]+" if len(set(runs[:-1])) > 1 or 0 < min(runs[:-1], default=0) < 3 else "[A-Ja-j]"
    return re.findall(rf"{letters}|[√×①-⑩]|[{HAN}](?:[{HAN}/／]|[（(][{HAN}/、]+[）)])*", text)


def written_idioms(text: str, blanks: int, idioms: Idioms = frozenset()) -> list[list[str]]:
    """The accepted idioms for each blank, from `①甲/乙 ②丙` and its like."""
    text = _MARKING_NOTE.sub(" ", text)
    before, *named = _BLANK_NAME.split(text)
    if named:
        # Names come round again where several sample answers follow one another.
        by_name: dict[str, str] = {}
        for name, piece in zip(named[::2], named[1::2], strict=True):
            by_name[name] = f"{by_name.get(name, '')}/{piece}" if name in by_name else piece
        pieces = [] if re.search(f"[{HAN}]{{4}}", before) else _in_turn(by_name)
    elif blanks == 1:
        pieces = [text]
    else:
        text = re.sub(r"\s*([/／（(]|或者?)\s*", r"\1", text.strip())
        splits = [
            [p for p in re.split(s, text) if p.strip()] for s in ("[\n；;]", r"[\s；;]", r"[\s；;、，,]")
        ]
        pieces = next((pieces for pieces in splits if len(pieces) == blanks), [])
    return [_alternatives(piece, idioms) for piece in pieces]


def _in_turn(by_name: dict[str, str]) -> list[str]:
    """Nothing, if a name such as the ② of ①③ is missing."""
    ranks = {_rank(name): piece for name, piece in by_name.items()}
    return [ranks[rank] for rank in sorted(ranks)] if max(ranks) - min(ranks) == len(by_name) - 1 else []


def _rank(name: str) -> int:
    digits = re.search("[0-9]+", name)
    return int(digits[0]) if digits else max(_ORDERED.find(character) for character in name)


def _alternatives(text: str, idioms: Idioms) -> list[str]:
    words: list[str] = []
    for word in _WORDS.findall(re.sub(r"(?<![\w])或者?|(?<=\w{4})或者?(?=\w{4})", "/", text)):
        halves = word.split("，")
        words += halves if word not in idioms and any(half in idioms for half in halves) else [word]
    return list(dict.fromkeys(word for word in words if len(word) > 2 or len(words) == 1 or "/" in text))


def missing_characters(key: str, text: str, idioms: Idioms) -> list[list[str]]:
    """The key of 补全成语, which may give the characters or the whole idioms."""
    blanks = text.count(BLANK)
    if whole := from_whole_text(key, text):
        return whole
    listed = written_idioms(key, blanks, idioms)
    characters = re.findall(f"[{HAN}]", _MARKING_NOTE.sub("", key))
    if len(characters) == blanks:
        return [[character] for character in characters]
    # A run of blanks takes a character each, and a single line may take half a saying.
    runs = [run.count(BLANK) for run in re.findall(f"(?:{BLANK})+", text)]
    pieces = re.findall(f"[{HAN}]+", key)
    if len(pieces) == len(runs) < blanks and all(n in (1, len(p)) for n, p in zip(runs, pieces, strict=True)):
        return [
            [fill] for n, piece in zip(runs, pieces, strict=True) for fill in ([piece] if n == 1 else piece)
        ]
    return listed if all(len(fill) < 4 or "，" in text for blank in listed for fill in blank) else []


def from_whole_text(key: str, text: str) -> list[list[str]]:
    """The answers, where a key repeats the whole text with its blanks filled."""
    key = re.sub(f"[^{HAN}]", "", _MARKING_NOTE.sub("", key))[:600]
    pieces = [re.sub(f"[^{HAN}]", "", piece) for piece in text.split(BLANK)]
    if not any(pieces) or len(pieces) > 41 or not all(piece in key for piece in pieces):
        return []
    # In a list of idioms each blank takes one character, and to try every length would take too long.
    gap = "(.{1,9}?)" if len(pieces) <= 5 else "(.)"
    whole = re.fullmatch(gap.join(pieces), key)
    return [[fill] for fill in whole.groups()] if whole else []
