"""Reading pupils' names from a list pasted out of Excel, Word or WeChat."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, zip_longest

from quiz.classes.chinese_names import COMPOUND_SURNAMES, PEOPLES, TRANSCRIBED
from quiz.classes.limits import MAX_NAME_LENGTH
from quiz.idioms.script import to_simplified

_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_CHINESE_NAME = re.compile(rf"[{_HAN}·]+(?:\([^()]*\)|[A-Za-z])?")
_NUMBER = re.compile(
    r"(?<![^\s,、;])(?:\(|No\. ?|[A-Z])?\d+(?:-\d+)*(?:[.、):]|号|\b|(?=[^\W\d]))"
    "|^[一二三四五六七八九十]+[.、]"
)
_PUPIL = "[学學][生员員]|考生|孩子|幼[儿兒]|同[学學]"
_NAME_HEADING = re.compile(
    rf"\*?(?:(?:{_PUPIL}|中文)?(?:姓名|名字)|{_PUPIL}|pupil|student|child|(?:full|(?:pupil|student|child)(?:'s)?)?name)"
    r"(?:\([^()]*\)|[:*])?"
)
_PARENT = "家[长長]|[妈媽]{2}|爸爸|[父母][亲親]|[监監][护護]人|爷爷|爺爺|奶奶|parent|guardian|mother|father"
# Punctuation, a pupil's number or a phone number, a WeChat mention, or the dash in 张伟-妈妈.
_BETWEEN_NAMES = re.compile(rf"[,、;/|]|\d{{3,}}| @|[-—_](?={_PARENT})")
# A class, a year or a group, as in 3班, 高一(3)班, 七年级2班, 八(1), 七3 or 第1组.
_COUNT = "[\\d一二三四五六七八九十]{1,8}"
_GROUP = re.compile(
    rf"(?:(?:[高初小][一二三四五六]|[高初]?\d{{4}}[级級届屆]|(?<![{_HAN}]){_COUNT}年[级級]?) ?"
    rf"|(?<![{_HAN}])第?|(?=\d))"
    rf"(?:{_COUNT}\({_COUNT}\)|\({_COUNT}\)|{_COUNT})(?:班|小?[组組])"
    rf"|(?<![{_HAN}])[高初]?[一二三四五六七八九]\(\d+\)"
    # But not the 三 of a padded 张 三 and the number after it.
    rf"|(?<![{_HAN}])(?<!\b[{_HAN}] )[高初]?[一二三四五六七八九]-?\d{{1,2}}(?![\d号])"
)
_LABELLED_PARENT = re.compile(rf"(?<=\w)[ ,;(]+(?:{_PARENT})(?:姓名)?:.*", re.IGNORECASE)
# Parents sign a chain as 张伟妈妈.
_SIGNATURE = re.compile(rf"(?<=[{_HAN}]{{2}})(?<!的)的?(?:{_PARENT}|[爸妈媽]|外[公婆]|姥[姥爷爺])$")
# What else a line says of a pupil: a labelled detail, an age, a birthday, an email address or a chain's +1.
_DETAIL = re.compile(
    r"(?:性[别別]|[学學][号號]|[电電][话話]|班[级級]|民族|年[龄齡]|班主任): ?[^\s,;]*"
    r"|\d{1,4}(?:周?[岁歲]|年\d+月(?:\d+日)?)|(?<![a-z\d._-])[a-z\d._-]+@[a-z\d-]+\.[a-z.]+|\+1$",
    re.IGNORECASE,
)
_GENDER = re.compile("[男女]生?")
_PART_HEADING = re.compile(r"(?:first|last|given|family|sur)name|姓|名")
_NOT_A_NAME = re.compile(
    r"[男女]生?|[mf]|male|female|[序学學编編座][号號]|性[别別]|班[级級]|[备備][注註]|[电電][话話]|no\.?"
    r"|.*年[级級].*|.{2,}班|民族|住校|走[读讀]|住宿生?|收到|已交|[请請]假|[合总總][计計]|共\d+人"
    rf"|(?:共青)?[团團][员員]|少先[队隊][员員]|群[众眾]|班[长長]|已完成|(?:{_PARENT})(?:姓名|name|[电電][话話])?"
)
_TITLE = re.compile(r"(?:名[单單册冊]|接[龙龍]):?$")


@dataclass
class Roster:
    names: list[str] = field(default_factory=list)
    # Words that were not taken as names. Numbers and genders are not worth listing.
    left_out: list[str] = field(default_factory=list)

    def take(self, text: str) -> None:
        if _is_name(text):
            self.names.append(_SIGNATURE.sub("", text))
        else:
            self.leave(text)

    def leave(self, text: str) -> None:
        if any(map(str.isalpha, text)) and text not in ("男", "女"):
            self.left_out.append(text)


def read_roster(text: str) -> Roster:
    rows = [[_clean_cell(cell) for cell in line.split("\t")] for line in text.splitlines()]
    rows = [row for row in rows if any(row)]
    if any(sum(map(bool, row)) > 1 for row in rows):
        return _read_table(rows)
    lines = ["".join(row) for row in rows]
    cells = [[cell.strip() for cell in re.split("[,;|]", line)] for line in lines]
    if any(len(row) > 1 and _name_columns(row) for row in cells):
        return _read_table(cells)
    words = [line.split() for line in lines]
    heading = next((index for index, row in enumerate(words) if len(row) > 1 and _name_columns(row)), None)
    if heading is None:
        return _read_lines(lines, one_name=False)
    if all(len(row) == len(words[heading]) for row in words[heading:]):
        return _read_table(words)
    # With a gap or a spaced name the columns are lost, but the heading still says that parents follow.
    [first, *others] = _name_columns(words[heading])
    parents_follow = re.search(_PARENT, " ".join(words[heading][first[0] :]).lower())
    return _read_lines(lines, one_name=bool(parents_follow) and not others)


def clean_name(text: str) -> str:
    """The text in plain characters and single spaces, with one spelling of the dot in 阿依·买买提."""
    # A circled number would otherwise fuse with a number before it.
    text = unicodedata.normalize("NFKC", re.sub("([①-⑳])", r" \1 ", text))
    visible = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return re.sub(rf"(?<=[{_HAN}]) ?[·•・‧] ?(?=[{_HAN}])", "·", " ".join(visible.split()))


def _clean_cell(text: str) -> str:
    """Without quotation marks, or the emoji that chat names carry, which WeChat may copy as [玫瑰]."""
    text = re.sub('["“”「」『』【】《》]', " ", text)
    kept = (c for c in clean_name(text) if c in "·•" or unicodedata.category(c) not in ("So", "Sk", "Me"))
    return clean_name(re.sub(rf"[\ufe00-\ufe0f~]|\[[{_HAN}]{{1,3}}\]", "", "".join(kept)))


def _without_group(text: str) -> str:
    return _GROUP.sub(" ", text).replace("( )", "").strip()


def _squeezed(text: str) -> str:
    return text.replace(" ", "").lower()


def _is_name(text: str) -> bool:
    plain = _squeezed(text)
    return (
        0 < len(text) <= MAX_NAME_LENGTH
        and text[0].isalpha()
        and not re.search(r"\d{3}|[@:!?。]", text)
        and not _NOT_A_NAME.fullmatch(plain)
        and not PEOPLES.fullmatch(to_simplified(plain))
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
    above, body = rows[heading - 1] if heading else [], rows[heading + 1 :]
    if body and _name_columns(body[0]):
        above, heading, body = rows[heading], heading + 1, body[1:]
    groups = [g for g in _name_columns(rows[heading]) if not _is_parents(g[0], rows[heading], above)]
    names = [[" ".join(row[i] for i in group if i < len(row)).strip() for group in groups] for row in body]
    for column in zip(*names, strict=True):
        for name in column:
            roster.take(_name_in(name))
    for row, found in zip(body, names, strict=True):
        if not any(found):
            roster.leave(" ".join(row).strip())
    return roster


def _is_parents(column: int, heading: list[str], above: list[str]) -> bool:
    """Whether a column called 姓名 stands under or after a heading such as 家长 or 关系."""
    over = [cell for cell in above[: column + 1] if cell]
    is_second = any(group[0] < column for group in _name_columns(heading))
    beside = " ".join([*over[-1:], heading[column - 1]]).lower()
    return is_second and bool(re.search(f"{_PARENT}|[关關][系係]", beside))


def _read_bare_table(rows: list[list[str]]) -> Roster:
    """Without a heading, every column of mostly different names counts, as in a seating plan.

    Where rows are pupils' records, a later column of names holds their parents, unless it is numbered anew.
    """
    roster, pupils, is_numbered = Roster(), [""] * len(rows), False
    has_details = any(_GENDER.fullmatch(cell) or re.search(r"\d{7}", cell) for row in rows for cell in row)
    opens_with_numbers = all(row[0][:1].isdigit() for row in rows)
    is_record = has_details or opens_with_numbers
    for column in zip_longest(*rows, fillvalue=""):
        whole = [_name_in(cell) for cell in column]
        cells = [text for text, cell in zip(whole, column, strict=True) if cell]
        names = [cell for cell in cells if _is_name(cell)]
        is_numbered = is_numbered or (opens_with_numbers and _counts_up(column))
        # Beside the first names, a column of remarks has gaps or repeats itself.
        is_remarks = 4 * len(set(names)) < 3 * max(len(names), len(rows) - 1)
        share_surnames = sum(a[:1] == b[:1] != "" for a, b in zip(whole, pupils, strict=True))
        are_parents = not is_numbered and (is_record or 2 * share_surnames > max(len(names), 2))
        is_names = 2 * len(names) > len(cells) and not (roster.names and (is_remarks or are_parents))
        if is_names:
            pupils, is_numbered = whole, False
        for cell in cells if is_names else dict.fromkeys(cells):
            (roster.take if is_names else roster.leave)(cell)
    return roster


def _counts_up(column: Sequence[str]) -> bool:
    numbers = [int(found[1]) for cell in column if (found := re.match(r"\(?(\d{1,10})(?!\d)", cell))]
    return bool(numbers) and all(1 <= later - earlier <= 3 for earlier, later in pairwise(numbers))


def _name_in(cell: str) -> str:
    """Without its number or class, or the space by which lists line up 张　三 with longer names."""
    text = _NUMBER.sub("", _without_group(cell), count=1).strip()
    return "".join(_with_halves_joined(text.split())) if re.fullmatch(f"[{_HAN} ]+", text) else text


def _read_lines(lines: list[str], one_name: bool) -> Roster:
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
            _read_line(line, roster, one_name or is_chain)
    return roster


def _read_line(line: str, roster: Roster, one_name: bool) -> None:
    if parent := _LABELLED_PARENT.search(line):
        roster.leave(parent[0].strip(" ,;()"))
        line = line[: parent.start()]
    for detail in _DETAIL.findall(line):
        roster.leave(detail)
    line = _DETAIL.sub(" ", line).strip()
    label, colon, rest = line.partition(":")
    if colon and rest and not _NUMBER.match(_without_group(label)):
        roster.leave(label)
        line = rest
    for group in _GROUP.findall(line):
        roster.leave(group)
    line = _without_group(line)
    pieces = [piece.strip(" .:-—_#*•·@。") for piece in _BETWEEN_NAMES.split(_NUMBER.sub(",", line))]
    found = [name for piece in pieces if piece for name in _split_at_spaces(piece)]
    one_name = one_name or _is_record(line, found)
    before = len(roster.names)
    for text in found:
        (roster.leave if one_name and len(roster.names) > before else roster.take)(text)


def _is_record(line: str, words: list[str]) -> bool:
    """One gender or one number makes a line one pupil's, in which any later name is a parent's."""
    if genders := sum(bool(_GENDER.fullmatch(word)) for word in words[1:]):
        return genders == 1
    if len(re.findall(r"\d{7,}", line)) == 1:
        return True
    is_numbered = bool(_NUMBER.match(line)) and len(re.findall(r"(?<!\d)\d{1,3}(?!\d)", line)) == 1
    is_list = re.search(r"[^\W\d] ?[、,;] ?[^\W\d]", line) and not re.match(r"\d+,", line)
    return is_numbered and not is_list


def _split_at_spaces(text: str) -> list[str]:
    """Spaces part Chinese names, but stand inside Latin ones, padded ones, and after a surname."""
    words = text.replace(" (", "(").split()
    if not all(map(_CHINESE_NAME.fullmatch, words)):
        if len(parts := re.split(" ([男女])(?: |$)", text)) > 1:
            return [name for part in parts for name in _split_at_spaces(part)]
        return [text]
    names: list[str] = []
    words = _with_halves_joined(words)
    for before, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        if names and _goes_on(names[-1], before, word, following):
            names[-1] += word
        else:
            names.append(word)
    return names


def _with_halves_joined(words: list[str]) -> list[str]:
    """阿依古丽 买买提 is one pupil. An odd number of such words is a list of given names."""
    joined: list[str] = []
    for is_transcribed, group in groupby(words, lambda word: bool(TRANSCRIBED.fullmatch(word))):
        run = list(group)
        is_halves = is_transcribed and len(run) % 2 == 0 and max(map(len, run)) > 2
        joined += map("·".join, zip(run[::2], run[1::2], strict=True)) if is_halves else run
    return joined


def _goes_on(name: str, before: str, word: str, following: str) -> bool:
    if _GENDER.fullmatch(name):
        return False
    # A people without its 族, before a gender or the next pupil. The others are surnames too.
    if PEOPLES.fullmatch(people := to_simplified(name)) and (
        _GENDER.fullmatch(word) or (people in "汉回壮藏维" and len(word) > 1)
    ):
        return False
    if len(name) == 1 or COMPOUND_SURNAMES.fullmatch(to_simplified(name)):
        return True
    # As in 张 小 雨 and 李 小 白, but not 张伟 汉.
    is_last = not following or bool(_GENDER.fullmatch(following))
    is_part = _is_name(word) or (len(before) == 1 and word not in "男女汉漢")
    return is_last and len(word) == 1 and len(name) <= 3 and is_part
