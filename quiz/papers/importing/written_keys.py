"""Divides written answers among their questions and blanks."""

import re
from itertools import pairwise

from recommender.problems import BLANK

from .drafts import Idioms
from .lexicon import set_phrases
from .normalise import HAN

_BLANK_NAME = re.compile(
    r"([①-⑳⑴-⒇]|[（(]\d{1,2}[）)]|第[一二三四五六\d][空处]"
    rf"|(?<![\w])(?:[A-J甲乙丙丁]\s*[：:.．、处]|[A-J](?= ?[{HAN}]{{4}})|\d{{1,2}}[.．、]))"
)
_MARKING_NOTE = re.compile(
    r"[（(][^（）()]*(?:\d\s*分|即可|给分|得分|不唯一|不能|不可)[^（）()]*[）)]|(?:评分|每[空处])[^①-⑩]*"
    r"|(?:参考)?示例[一二三\d]?|答案不唯一|(?:意思对|符合语境)即可|(?<=[，。；])\w{0,12}不[得给]分"
)
_ORDERED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇甲乙丙丁ABCDEFGHIJ一二三四五六"
_NAMED_BY_LETTER = rf"(?:[A-J甲乙丙丁]\s*[：:.．、处]\s*|[A-J](?!处)(?=\w{{4}}))[{HAN}/]{{3,}}+[\s；;]*"
_WORDS = re.compile(f"[{HAN}]+(?:，[{HAN}]+)?")
_OR = re.compile(r"(?<![\w])(?:或者?|[也亦]可以?[填用写]?)|(?<=\w{4})或者?(?=\w{4})")
_GLOSS = r"(?:形容|比喻|原?指|意思是|意为)[^\s/、]{4}|注意|易[错误]|不[要能可][填写用与]|[褒贬]义"
# A label that brings in more answers, or takes one back, opens no remark. Four characters may be an idiom.
_REMARK_LABEL = (
    rf"(?!\w{{0,3}}(?:[例如或可填改正空处第题甲乙丙丁]|答案))(?:[{HAN}]{{1,3}}|\w\w(?:提[示醒]|积累|说明|[分辨]析|点拨|解释|释义))[：:]"
    rf"|【[{HAN}]{{2,6}}】 ?\w"
)
_NEXT_ANSWER = rf"[①-⑳⑴-⒇]|[（(]\d[）)]|示例|(?<=[\s。；])(?!{_REMARK_LABEL})[{HAN}]{{4}}[：:]"
_REMARK = re.compile(
    rf"[（(](?:{_GLOSS}|{_REMARK_LABEL}|[×✗]\w)[^（）()]*[）)]"
    rf"|(?:(?<=[{HAN}]{{4}})[：:](?={_GLOSS}|[^/、\n]{{6,80}}。)|[\s，。；—]{{1,9}}+(?={_GLOSS}|{_REMARK_LABEL}))"
    rf"(?:(?!{_NEXT_ANSWER}).)*"
)


def single_keys(text: str) -> list[str]:
    """The keys in a run without numbers, such as BBCBD or 画蛇添足、废寝忘食."""
    text = re.sub("(或者?)[：:]", r"\1", _MARKING_NOTE.sub(" ", text))
    if re.fullmatch(rf"(?:{_NAMED_BY_LETTER})+", text) or re.search(rf"[①-⑳]\s*[{HAN}A-J√×]", text):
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
    for word in _WORDS.findall(_OR.sub("/", text)):
        word = word if word in idioms else re.sub(r"(?<=\w{4})(?:等+|均可|皆可|亦可)$", "", word)
        halves = word.split("，")
        words += halves if word not in idioms and any(half in idioms for half in halves) else [word]
    return list(dict.fromkeys(word for word in words if len(word) > 2 or len(words) == 1 or "/" in text))


def without_remarks(text: str) -> tuple[str, str]:
    """Divide `争分夺秒（反义词：虚度光阴）` into the answers and what is said about them."""
    first = re.match(rf"(?:[\W\d①-⑳⑴-⒇]|{_MARKING_NOTE.pattern})*+[{HAN}]{{1,9}}(?=\W|$)", text)
    if not first or not (remarks := list(_REMARK.finditer(text, first.end()))):
        return text, ""
    edges = [0, *(edge for remark in remarks for edge in remark.span()), len(text)]
    answers = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    # A gloss makes no sense without its idiom.
    is_whole = len(remarks) > 1 or remarks[0][0].startswith(("：", ":"))
    return answers.strip(), text if is_whole else remarks[0][0].strip("\n\t ，；—").removeprefix("。")


def stray_word(text: str, answer: list[list[str]], idioms: Idioms) -> str:
    """An accepted word that is no idiom, or that the key does not plainly offer as another answer."""
    for blank in answer:
        for word in blank:
            # A gloss in brackets may be a set phrase too.
            if word not in idioms and (re.search(f"[（(]{word}", text) or word not in set_phrases()):
                return word
        for word, other in pairwise(blank):
            between = text[text.find(word) + len(word) :].partition(other)[0]
            if "示例" not in between and not _joins(between, is_lone_blank=len(answer) == 1):
                return other
    return ""


def _joins(between: str, is_lone_blank: bool) -> bool:
    """After a lone blank's answer, a space may lead to that of a blank which was not found."""
    between = _OR.sub("/", _MARKING_NOTE.sub("", between))
    is_joined = re.search("[/／、，,（(]", between) or not (is_lone_blank or "\n" in between)
    return bool(is_joined) and not re.search(r"[\w×✗→]", between)


def missing_characters(key: str, text: str, idioms: Idioms) -> list[list[str]]:
    """The key of 补全成语, which may give the characters or the whole idioms."""
    blanks = text.count(BLANK)
    if whole := from_whole_text(key, text):
        return whole
    *fills, last = re.findall(f"[{HAN}]+", key) or [""]
    if (whole := from_whole_text(last, text)) and "".join(fills) == "".join(fill for (fill,) in whole):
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
