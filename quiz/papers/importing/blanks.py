"""Finds the blanks of a cloze among the many ways to leave a gap."""

import re
from dataclasses import dataclass

from recommender.problems import BLANK

from .limits import MAX_QUESTION_LENGTH
from .marked import Marked
from .normalise import EDGE_GAP, HAN

OTHER_GAP = "（……）"
DRAWN_GAP = re.compile(r"__|□|▲|[（(]\s*[）)]")

_NAME = r"(?:[①-⑳⑴-⒇甲乙丙丁A-Ja-j▲△]|\d{1,2}|[（(][\d甲乙丙丁A-J][）)])"
_LINE = re.compile(
    rf"[（(] *_+ *[）)]|_+ *{_NAME} *_+|—{{4,}}|-{{4,}}|[□○]{{3,}}|(?<=[^\s：:]) *▲ *"
    r"|(?:(?<=[^\n。；;！？：])[①-⑳] ?)?(?:_{2,}|(?<![A-Za-z0-9])_)(?:\n_+)?(?:[①-⑳](?=[，。、；]))?"
)
_BRACKET = re.compile(
    rf"(?:(?<=[^\n。；;！？：])[①-⑳])?[（(【\[〔]\s*(?:(?<=\s){_NAME}|[①-⑳甲乙丙丁？?])?\s*[）)】\]〕]"
)
# A name with room around it, or in the place of a word. A number that opens a clause is not a blank.
_NAMED = re.compile(
    r" +[①-⑳甲乙丙丁A-D](?: +|(?=[，。、；！？]))|[①-⑳] {2,}|(?<=[^\n。；;！？：\s])[①-⑳](?=[，。、；！？])"
)
_CIRCLED = re.compile(r"(?<=[^\n。；;！？：,，\s]) *[①-⑳] *|(?<= )[①-⑳] +|[①-⑳] {2,}|(?<= )[甲乙丙丁A-D] +")
_SPACES = [
    re.compile(rf"(?<=[^\s（(【\[])(?:{gap})(?=[^\s）)】\]①-⑩])")
    for gap in (r"[ \t]{4,}| *\t[ \t]*", rf"[ \t]{{4,}}|{EDGE_GAP}", r"[ \t]{2,}", rf"[ \t]{{2,}}|{EDGE_GAP}")
] + [re.compile(rf"(?<=[{HAN}，、]) (?=[{HAN}，。、])")]
_NUMBERED = re.compile(r"_* *[（(] *(\d{1,3}) *[）)] *_*|_+ *(\d{1,3}) *_+| {2,}(\d{1,3}) {2,}")
_NAMES = "①②③④⑤⑥⑦⑧⑨⑩甲乙丙丁ABCDEFGHIJ"


@dataclass(frozen=True)
class Blanks:
    text: str
    # Found only as spaces, which layout also makes.
    uncertain: bool = False

    @property
    def count(self) -> int:
        return self.text.count(BLANK)


def has_gap(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_LINE, _BRACKET, _SPACES[0]))


def mark_blanks(text: str, stem: str, expected: int | None = None) -> Blanks:
    """Write the question's blanks as BLANK. Gaps that belong to other questions become OTHER_GAP."""
    lines, brackets = list(_LINE.finditer(text)), list(_BRACKET.finditer(text))
    brackets = _apart_from(brackets, lines)
    drawn = sorted(lines + brackets, key=re.Match.start)
    named, circled = list(_NAMED.finditer(text)), list(_CIRCLED.finditer(text))
    names_line = bool(re.search("横线|[画划]线", stem))
    kinds = [brackets, lines] if "括号" in stem else [lines] if names_line else [lines, brackets, drawn]
    if paragraph := re.search(f"{name[1]}.*", text) if (name := re.search("第([①-⑳])段", stem)) else None:
        kinds.insert(0, [gap for gap in lines or brackets if gap.start() in range(*paragraph.span())])
    if names := _names_in(stem):
        kinds.insert(0, [gap for gap in drawn or named or circled if set(gap[0]) & names])
    if not lines:
        wide, *narrow = (list(pattern.finditer(text)) for pattern in _SPACES)
        kinds += [
            _apart_from(named, brackets),
            *[brackets] * bool(circled),
            _apart_from(circled, brackets),
            wide,
            brackets,
            *(narrow if expected else []),
        ]
    kinds = [gaps for gaps in kinds if gaps]
    sure = [gaps for gaps in kinds if gaps[0].re is not _SPACES[-1]]
    chosen = next((gaps for gaps in kinds if len(gaps) == expected), sure[0] if sure else [])
    others = _apart_from(drawn, chosen)
    replacements = sorted([(*gap.span(), BLANK) for gap in chosen] + [(*g.span(), OTHER_GAP) for g in others])
    for start, end, replacement in reversed(replacements):
        text = text[:start] + replacement + text[end:]
    return Blanks(text, uncertain=bool(chosen) and chosen[0].re in [_CIRCLED, *_SPACES[1:]])


def with_one_blank(passage: Marked, number: str) -> Marked | None:
    """A passage whose blanks carry the numbers of its questions, as one of those questions needs it."""
    if not number or len(passage) > MAX_QUESTION_LENGTH:
        return None
    if [gap[gap.lastindex or 0] for gap in _NUMBERED.finditer(passage.text)].count(number) != 1:
        return None
    return passage.sub(_NUMBERED, lambda gap: Marked.of(BLANK if number in gap.groups() else OTHER_GAP))


def drawn_as_blanks(text: str) -> str:
    return _LINE.sub(BLANK, text)


def even_out_blanks(text: str, expected: int | None) -> str:
    """For text typed as a cloze: any run of underscores is one blank, unless the options say two."""
    runs = re.findall("_{2,}", text)
    if not runs:
        return mark_blanks(text, "", expected).text
    if text.count(BLANK) == expected and all(len(run) % len(BLANK) == 0 for run in runs):
        return text
    return re.sub("_{2,}", BLANK, text)


def _apart_from(gaps: list[re.Match[str]], others: list[re.Match[str]]) -> list[re.Match[str]]:
    taken = {place for other in others for place in range(*other.span())}
    return [gap for gap in gaps if taken.isdisjoint(range(*gap.span()))]


def _names_in(stem: str) -> set[str]:
    """The blanks that a stem calls by name, as in 请在文中①～③处填入成语."""
    stem = re.sub("第.段|.句", "", stem)
    names = set(stem) & set(_NAMES)
    for first, last in re.findall(f"([{_NAMES}])[~～—至到-]+([{_NAMES}])", stem):
        names |= set(_NAMES[_NAMES.index(first) : _NAMES.index(last)])
    return names
