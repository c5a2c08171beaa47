"""Reading pupils' names from a list pasted out of Excel, Word or WeChat."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import zip_longest

from quiz.classes.limits import MAX_NAME_LENGTH

_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_CHINESE_NAME = re.compile(rf"[{_HAN}·]+(?:\([^()]*\)|[A-Za-z])?")
_NUMBER = re.compile(r"(?<![^\s,、;])\(?\d+(?:[.、):]|号|\b|(?=[^\W\d]))")
# Punctuation, a pupil's number or a phone number, or a WeChat mention.
_BETWEEN_NAMES = re.compile(r"[,、;/|]|\d{3,}| @")
_NAME_HEADING = re.compile(r"(?:学生|學生|中文)?(?:姓名|名字)|(?:pupil|student)|(?:full|pupil|student)?name")
_PART_HEADING = re.compile(r"(?:first|last|given|family|sur)name|姓|名")
_NOT_A_NAME = re.compile(
    r"[男女]生?|[mf]|male|female|[序学學编編座][号號]|性[别別]|班[级級]|[备備][注註]|[电電][话話]|no\.?"
    r"|.*年[级級].*|.{2,}班"
)
_TITLE = re.compile(r"(?:名[单單册冊]|接[龙龍]):?$")


@dataclass
class Roster:
    names: list[str] = field(default_factory=list)
    # Words that were not taken as names. Numbers and genders are not worth listing.
    left_out: list[str] = field(default_factory=list)

    def take(self, text: str) -> None:
        if _is_name(text):
            self.names.append(text)
        else:
            self.leave(text)

    def leave(self, text: str) -> None:
        if any(map(str.isalpha, text)) and text not in ("男", "女"):
            self.left_out.append(text)


def read_roster(text: str) -> Roster:
    rows = [[clean_name(cell) for cell in line.split("\t")] for line in text.splitlines()]
    rows = [row for row in rows if any(row)]
    if any(sum(map(bool, row)) > 1 for row in rows):
        return _read_table(rows)
    lines = ["".join(row) for row in rows]
    if any(_name_columns(re.split("[,;]", line)) and "," in line for line in lines):
        return _read_table([[cell.strip() for cell in re.split("[,;]", line)] for line in lines])
    return _read_lines(lines)


def clean_name(text: str) -> str:
    """The text in plain characters and single spaces, with one spelling of the dot in 阿依·买买提."""
    # A circled number would otherwise fuse with a number before it.
    text = unicodedata.normalize("NFKC", re.sub("([①-⑳])", r" \1 ", text))
    visible = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return re.sub(rf"(?<=[{_HAN}])[•・‧](?=[{_HAN}])", "·", " ".join(visible.split()))


def _squeezed(text: str) -> str:
    return text.replace(" ", "").lower()


def _is_name(text: str) -> bool:
    plain = _squeezed(text)
    return (
        0 < len(text) <= MAX_NAME_LENGTH
        and text[0].isalpha()
        and not re.search(r"\d{3}|[@:!?。]", text)
        and not _NOT_A_NAME.fullmatch(plain)
        and not _NAME_HEADING.fullmatch(plain)
        and not _TITLE.search(plain)
    )


def _name_columns(row: list[str]) -> list[list[int]]:
    """If the row is a heading, the columns that make up each name in the rows below."""
    whole = [[i] for i, cell in enumerate(row) if _NAME_HEADING.fullmatch(_squeezed(cell))]
    parts = [i for i, cell in enumerate(row) if _PART_HEADING.fullmatch(_squeezed(cell))]
    return whole or ([parts] if parts else [])


def _read_table(rows: list[list[str]]) -> Roster:
    roster = Roster()
    heading = next((i for i, row in enumerate(rows) if _name_columns(row)), None)
    if heading is None:
        return _read_bare_table(rows)
    for row in rows[:heading]:
        roster.leave(" ".join(row).strip())
    groups = _name_columns(rows[heading])
    body = rows[heading + 1 :]
    names = [[" ".join(row[i] for i in group if i < len(row)).strip() for group in groups] for row in body]
    for column in zip(*names, strict=True):
        for name in column:
            roster.take(_unpadded(name))
    for row, found in zip(body, names, strict=True):
        if not any(found):
            roster.leave(" ".join(row).strip())
    return roster


def _read_bare_table(rows: list[list[str]]) -> Roster:
    """Without a heading, every column of mostly different names counts, as in a seating plan."""
    roster = Roster()
    for column in zip_longest(*rows, fillvalue=""):
        cells = [_unpadded(_NUMBER.sub("", cell, count=1).strip()) for cell in column if cell]
        names = [cell for cell in cells if _is_name(cell)]
        # Beside the first names, a column of remarks has gaps or repeats itself.
        is_remarks = bool(roster.names) and 4 * len(set(names)) < 3 * max(len(names), len(rows) - 1)
        is_names = 2 * len(names) > len(cells) and not is_remarks
        for cell in cells if is_names else dict.fromkeys(cells):
            (roster.take if is_names else roster.leave)(cell)
    return roster


def _unpadded(text: str) -> str:
    """Lists line up 张　三 with longer names by a space."""
    return text.replace(" ", "") if re.fullmatch(f"[{_HAN} ]+", text) else text


def _read_lines(lines: list[str]) -> Roster:
    roster = Roster()
    first_numbered = next((i for i, line in enumerate(lines) if re.match(r"\(?0*1(?!\d)", line)), 0)
    # A WeChat chain opens with a notice and an example.
    is_chain = any(re.search("接[龙龍]", line) for line in lines[:first_numbered])
    for index, line in enumerate(lines):
        if (is_chain and index < first_numbered) or _TITLE.search(line):
            roster.leave(line)
        elif len(lines) > 1 and re.fullmatch(r"[A-Za-z' -]+, ?[A-Za-z' -]+", line):
            roster.take(line)
        else:
            _read_line(line, roster, one_name=is_chain)
    return roster


def _read_line(line: str, roster: Roster, one_name: bool) -> None:
    label, colon, rest = line.partition(":")
    if colon and rest and not _NUMBER.match(label):
        roster.leave(label)
        line = rest
    pieces = [piece.strip(" .:-*•·@。") for piece in _BETWEEN_NAMES.split(_NUMBER.sub(",", line))]
    found = [name for piece in pieces if piece for name in _split_at_spaces(piece)]
    for index, text in enumerate(found):
        (roster.leave if one_name and index else roster.take)(text)


def _split_at_spaces(text: str) -> list[str]:
    """Spaces part Chinese names, but stand inside Latin ones and padded ones."""
    words = text.replace(" (", "(").split()
    if not all(map(_CHINESE_NAME.fullmatch, words)):
        return [text]
    names: list[str] = []
    for word in words:
        if names and len(names[-1]) == 1 and names[-1] not in "男女":
            names[-1] += word
        else:
            names.append(word)
    return names
