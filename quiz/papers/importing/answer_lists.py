"""Reads the answers that follow a question, a group of questions or a whole paper."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from .explained_keys import correction
from .keys import split_key
from .normalise import HAN
from .numbering import HEADING, Section, nested, section_label

_KEY_NAMES = r"(?:参考|正确|标准|本题)?答案|正确选项"
# What may stand in brackets after such a name without being a key.
_ASIDE = r"(?:[（(][^（）()\n]{0,12}(?:\d分|顺序|参考|唯一)[^（）()\n]{0,12}[）)])?"
_NOTE_NAMES = (
    r"(?:答案|试题|题目)?(?:解析|详解|解答|分析|(?:思路|方法)?点[评睛拨]"
    r"|考点|专题|导语|难度|知识点|来源|解题思路|评分标准)"
)
# A publisher may put its name to its explanations.
_SIGNED_NOTE = rf"(?<=【)(?!.?错|考点|难度|专题)[{HAN}]{{2}}(?:解析|详解)"
_ONLY_IDIOMS = rf"(?:(?:[①-⑩]|[（(]\d[）)])?[{HAN}]{{4}}[ ；、]*)++。?(?m:$)"
_LABEL = re.compile(
    rf"[【\[〖《]\s*(?P<boxed>{_NOTE_NAMES}|{_KEY_NAMES}|答案[与及和]解析|{_SIGNED_NOTE})\s*[】\]〗》][：:]?"
    rf"|(?<![^\s。，．.、）)】_A-J])故?(?P<plain>{_NOTE_NAMES}|{_KEY_NAMES}|(?:你的|我的|学生|考生|易错|错误)答案|(?i:answers?|key|explanation))"
    rf"(?:{_ASIDE}[是为]?\s*[：:]|(?=示例.?[：:]))|(?P<joined>参考答案)[：:]"
    rf"|(?:(?m:^)|(?<=\d[.．、]))[ \t]*(?P<bare>{_KEY_NAMES}|解析|解答"
    rf"|(?:考点|来源)(?m:$)|答(?=(?:\s*[：:]|[ \t])\s*(?:[A-J]|{_ONLY_IDIOMS})))"
    r"(?:[ \t]+|(?<=答)[：:]|(?=[A-J])|(?<=答案)[选为是](?=[A-J]。?(?m:$))|(?<=解析|考点|来源)(?m:$))"
)
_KEY_LABEL = re.compile(rf"(?i){_KEY_NAMES}|答|答案[与及和]解析|answers?|key")
_CATALOGUE_LABEL = re.compile("考点|专题|难度|知识点|来源|导语|你的|我的|学生|考生|错")
_RANGE = re.compile(
    r"(?<!\d)第?(\d{1,4}[ \t]*[-~～—–－至]+[ \t]*\d{1,4}|\d{1,4}(?:[、，,]\d{1,4}){1,20}(?=题))"
    r"[ \t]*题?[.．、:：]?"
    rf"(\s*(?:[A-J][ \t、,，]*)+|[ \t]*(?:[{HAN}]{{4}}[ \t、，；]+)+[{HAN}]{{4}}(?m:$))"
)
_POINTS = re.compile(
    r"[（(](?:[每本][题空处小]\w{0,3}?|共|满分)?\s*\d+(?:\.\d)?\s*分(?:[，,][^（）()\n]{0,10})?[）)]"
    r"|(?<=[ \t])\d分(?:[，,]\w{0,8}分)?(?!\S)"
)
_NUMBER = re.compile(
    r"(?m)【(?:第)?(?P<boxed>\d{1,4})题(?:详解|答案|解析)】|【小[题问](?P<part>\d{1,2})(?:详解)?】"
    r"|(?<![\d第])(?:第|例)?(?P<plain>\d{1,4})[ \t]*"
    rf"(?:题[.．、:：]?|-(?=[A-Ja-j]\b)|[.．、:：)）](?!\d(?!\s|$))"
    rf"|(?=[A-J](?![A-Za-z])|[（(]\s*[A-J1]\s*[）)])|(?<=[ \t])(?=[{HAN}]))"
    r"|[（(](?P<bracketed>\d{1,2})[）)](?![ \t]*(?:$|\d))[.．、]?"
)
_LETTER_KEY = r"(?:[（(] ?[A-Ja-j] ?[）)]|[A-J](?:[ 、,，]*[A-J])*+|[a-j√×])"
_ENTRY_NUMBER = (
    r"(?:第?\d{1,4}(?: ?[-~～—–－至]+ ?\d{1,4}|(?:[、，,]\d{1,4}){1,20}(?=题))?题?[.．、:：)）\s]*)"
)
_ONLY_KEYS = re.compile(
    rf"(?=.*[A-Ja-j√×])(?:{_ENTRY_NUMBER}(?:{_LETTER_KEY}|[{HAN}/，、；]{{3,29}}+(?=\s|$))[\s;；,，。]*+)++"
)
_BEFORE_KEY = re.compile(
    r"\s*(?:[（(]?[A-J](?![A-Za-z]|\s*(?:项|选项))|【?(?:参考)?答案|【|示例)"
    rf"|[ \t]*(?:[①-⑩]?[{HAN}]{{4}}[/、，； ]*)+(?:\n|$|\d|【|解析)"
)
# A key of any kind, known by the label that follows it.
_BEFORE_NOTE = re.compile(r"\s*(?:【|答案)|[^\n，。：]{1,30}\n?(?:【(?:解析|详解)】|解析[：:])")
_HEADING = re.compile(
    r"(?:[^。，：:\n]{0,40}(?:参考答案|答案[与及和]?(?:试题)?(?:[精全详]?[解析]|点拨){1,2}|试[题卷]答案|评分参考"
    r"|[练习题业试测关周期】）》 ]答案)"
    r"|(?:附[：:]?\s*)?[【\[]?(?:参\s*考\s*|标准)?答\s*案|(?i:answer key|answers))"
    rf"(?:[与及和]?(?:试题|详细)?(?:解析|详解|评分\w\w)|部分|速查|如下)?[】\]]?{_ASIDE}[：:]?"
)
_SECTION_TITLE = re.compile(
    r"[ \t]*(?:[^\d\n：:A-J①-⑩（(]{0,40}(?:题|填空|成语|词语|选择|判断|运用|阅读|基础|知识"
    r"|积累|写作|完整|巩固|提升|拓展)"
    r"[^\s\d：:A-J①-⑩（(]{0,20})?[ \t]*(?:[（(][^（）()\n]*[分题][^（）()\n]*[）)])?[：:。]?"
)
_SECTION = re.compile(
    rf"(?m)(?:^[ \t]*|(?<=[\s：:】、])(?=[（(]?[一二三四五六七八九十][、）)]|\w{{2,4}}题：))"
    rf"(?:{HEADING.pattern})"
)
_TABLE_HEAD = re.compile(
    r"(?m)^[ \t]*(?:题号|序号)(?:[ \t]+\w{2,4})*?\s+(?:参考|正确)?答案(?:[ \t]+[^\W\dA-J]{2,3})*[ \t]*$"
)


@dataclass(frozen=True)
class ListedKey:
    # Such as "17", "17(2)" or "(2)". Empty where the list gives none.
    number: str
    key: str = ""
    explanation: str = ""
    section: Section = ()
    # The index of its line among the answers.
    line: int = 0


def answer_starts_at(line: str) -> int | None:
    """Where a key or an explanation starts in a line. Words such as 分析： also open lines of prose."""
    if _disowns_answers(line):
        return 0
    for match in _LABEL.finditer(line):
        if match["boxed"] or re.search(r"(?i)答|选项|解析|answer|key|explanation", match[0]):
            return match.start()
    return None


def is_answer_heading(line: str) -> bool:
    return (
        len(line) < 60
        and not re.search("[（(]含|附|含答案|带答案", line[1:])
        and bool(_HEADING.fullmatch(line))
        and not _disowns_answers(line)
    )


def _disowns_answers(line: str) -> bool:
    """A heading such as 上期答案 stays with its keys, where it raises a doubt."""
    return len(line) < 60 and bool(_HEADING.fullmatch(line.strip()) and correction(line))


def is_key_list(line: str) -> bool:
    return len(line) < 20_000 and bool(_ONLY_KEYS.fullmatch(_POINTS.sub("", line)))


def spell_out_key_table(numbers: str, keys: str) -> str | None:
    """Turn a row of question numbers over a row of keys into `1.B 2.C`. An empty grid gives ""."""
    top = re.sub(r"^\s*(?:题[号目序]|序号|小题)", "", numbers).split()
    if len(top) < 2 or not all(cell.isascii() and cell.isdigit() for cell in top):
        return None
    row = re.sub(r"^\s*(?:(?:参考|正确)?答案|选项)", "", keys)
    if row != keys and not row.strip():
        return ""
    # Tabs keep the place of a question whose cell is empty.
    cells = row.split() if len(row.split()) == len(top) else [c.strip() for c in row.split("\t")[-len(top) :]]
    key = "[A-Ja-j√×]*" if row == keys else r"[^\s\d]*"
    if len(cells) != len(top) or not any(cells) or not all(re.fullmatch(key, cell) for cell in cells):
        return None
    listed = " ".join(f"{number}.{key}" for number, key in zip(top, cells, strict=True) if key)
    return listed if is_key_list(listed) else f"答案：{listed}"


def read_entries(text: str, numbers: set[str], headings: Collection[str] = ()) -> list[ListedKey]:
    """Divide answers by section and number. `numbers` and `headings` are those of the questions."""
    return _ListReader(text, numbers, headings).read()


class _ListReader:
    """Among keys any number opens an entry. Within an explanation most numbers are its own."""

    def __init__(self, text: str, known: set[str], headings: Collection[str]) -> None:
        # A range is spelled out within its line, so that each entry knows its line.
        self.text = _RANGE.sub(_spell_out_range, _POINTS.sub(" ", _spell_out_rows(text)))
        self.breaks = [match.start() for match in re.finditer("\n", self.text)]
        self.known = known
        self.titles = sorted({HEADING.sub("", heading, 1).strip() for heading in headings}, key=len)
        unlabelled = [
            rf"|^[ \t]*{re.escape(h.strip())}(?![{HAN}])" for h in headings if not HEADING.match(h.strip())
        ]
        labelled = [heading.strip() for heading in headings if HEADING.match(heading.strip())]
        # The list may call 二、填空题 by its title alone.
        names = [re.split("[。：:（(]", section_label(HEADING.sub("", h, 1)))[0] for h in labelled]
        self.labels = dict(zip(names, map(section_label, labelled), strict=True))
        own_names = [name for name, count in Counter(names).items() if count == 1 and len(name) > 3]
        by_title = [rf"|^[ \t]*{re.escape(name)}(?=[：:]|$)" for name in own_names]
        by_label = map(_label_pattern, sorted(set(map(section_label, labelled))))
        self.sections = re.compile("".join([_SECTION.pattern, *unlabelled, *by_label, *by_title]))
        self.entries: list[ListedKey] = []
        self.section: Section = ()
        self.number = self.parent = ""
        self.label, self.start = "答案", 0
        # The last number of a list within an explanation.
        self.inner = 0
        # The keys came first, and the explanations now go through the numbers again.
        self.in_notes = False

    def read(self) -> list[ListedKey]:
        patterns = (_LABEL, _NUMBER, self.sections) if self.known else (_LABEL, _NUMBER)
        for mark in sorted((m for p in patterns for m in p.finditer(self.text)), key=re.Match.start):
            if mark.start() < self.start:
                continue
            if mark.re is _LABEL:
                self._close(mark)
                self.label, self.inner = mark[mark.lastgroup or 0], 0
            elif mark.re is self.sections:
                self._open_section(mark)
            elif self._opens_entry(mark):
                self._open_entry(mark)
        self._add(self.text[self.start :])
        return self.entries

    def _close(self, mark: re.Match[str]) -> None:
        self._add(self.text[self.start : mark.start()])
        self.start = mark.end()

    def _add(self, piece: str) -> None:
        line = bisect(self.breaks, self.start + len(piece) - len(piece.lstrip()) - 1)
        piece = piece.strip().replace("\x1e", "-")
        if not piece.strip("；;，,。") or _CATALOGUE_LABEL.search(self.label):
            return
        is_key = _KEY_LABEL.fullmatch(self.label) or (self.label == "解答" and re.fullmatch("[A-J]", piece))
        key, explanation = _key_and_explanation(piece) if is_key else ("", piece)
        if self.entries[-1:] == [ListedKey(self.number, section=self.section)]:
            self.entries.pop()
        self.entries.append(ListedKey(self.number, key, explanation, self.section, line))

    def _open_section(self, mark: re.Match[str]) -> None:
        self._close(mark)
        label = section_label(re.sub(r"^第(.)大?题$", r"\1、", mark[0]))
        label = self.labels.get(label, label)
        rest = self.text[self.start : self.start + 120]
        same = next(
            (title for title in reversed(self.titles) if title and rest.lstrip(" ").startswith(title)), ""
        )
        self.start += rest.index(same) + len(same) if same else 0
        if title := _SECTION_TITLE.match(self.text, self.start):
            self.start = title.end()
        self.section, self.number, self.parent = nested(self.section, label), "", ""
        self.label, self.inner = self.label if self.in_notes else "答案", 0

    def _opens_entry(self, mark: re.Match[str]) -> bool:
        if mark["boxed"] or mark["part"]:
            return True
        count = int(mark[mark.lastgroup or 0])
        before = self.text[max(self.start, mark.start() - 200) : mark.start()]
        opens_line = not before.rsplit("\n", 1)[-1].strip()
        among_keys = bool(_KEY_LABEL.fullmatch(self.label)) and not re.search(r"[，。：][^\s\d]{6}", before)
        if mark["bracketed"]:
            is_known = {f"({count})", f"{self.parent}({count})"} & self.known
            is_due = count == 1 or self.number.endswith(f"({count - 1})")
            return bool(
                (is_known and (opens_line or among_keys))
                or (among_keys and is_due and self._is_numbered_by_parts())
            )
        before_key = bool(_BEFORE_KEY.match(self.text, mark.end(), mark.end() + 60))
        before_letter = bool(re.match(r"\s*[A-J](?![A-Za-z项])", self.text[mark.end() : mark.end() + 5]))
        if not self.known:
            return among_keys and before_letter and (opens_line or bool(self.number))
        if among_keys:
            return opens_line or before_key or count == int(self.parent or 0) + 1
        is_listed = count == self.inner + 1 and bool(self.inner or before.rstrip().endswith(("：", ":")))
        is_next = count == int(self.parent or 0) + 1 > 1 and str(count) in self.known and not is_listed
        if (
            is_next
            and _KEY_LABEL.fullmatch(self.label)
            and re.search(r"[\s。）)]\d+[.．、]$", before + mark[0])
        ):
            return True  # after a key with a remark of its own
        if opens_line and (before_letter or _BEFORE_NOTE.match(self.text, mark.end(), mark.end() + 40)):
            return before_key or not is_listed
        if opens_line and is_listed:
            self.inner = count
            return False
        if before_key and (opens_line or (before_letter and re.search(r"[\s。；;]$", before))):
            return True
        if not before.strip() and self._keys_came_first():
            self.in_notes = True
            return str(count) in self.known
        is_inner = count <= int(self.parent or 0) or (self.inner and count == self.inner + 1)
        if opens_line and is_inner:
            self.inner = count
        stands_apart = opens_line or (self.in_notes and bool(re.search(r"[\s。]$", before)))
        return stands_apart and not is_inner and str(count) in self.known

    def _is_numbered_by_parts(self) -> bool:
        return not self.parent and "1" in self.known and len(self.known) > 1

    def _keys_came_first(self) -> bool:
        return not self.number or (len(self.entries) > 1 and all(e.key for e in self.entries[-2:]))

    def _open_entry(self, mark: re.Match[str]) -> None:
        self._close(mark)
        count = int(mark[mark.lastgroup or 0])
        if mark["part"] or mark["bracketed"]:
            self.number = f"{self.parent}({count})"
            return
        self.number = self.parent = str(count)
        self.inner = 0
        if mark["boxed"]:
            self.label = "答案" if "答案" in mark[0] else "解析"
        elif not self.in_notes:
            self.label = "答案"
        if re.match(r"\s*【答案】\s*(?:$|\d+．【|【解析】)", self.text[self.start : self.start + 30]):
            # Our own files list a problem that has no key.
            self.entries.append(ListedKey(self.number, section=self.section))


def _label_pattern(label: str) -> str:
    """A label that the paper uses needs less to set it apart from the keys around it."""
    if len(label) == 1:
        return rf"|(?<!\S)第{label}大?题(?!\w)|(?<=[，,；;]){label}、|{label}、(?=1[.．、]|[（(]1[）)])"
    return rf"|(?<!\S){re.escape(label)}(?=[\s：:]|\d[.．、])"


def _key_and_explanation(piece: str) -> tuple[str, str]:
    judges_option = re.fullmatch(r"[A-J](?:错(?!\w)|错误|不对|不?正确|有误|应为)[^A-J选]*", piece)
    if judges_option or re.match(r"本题|此题|[A-J]\s*(?:项|选项)", piece):
        return "", piece
    return split_key(piece)


def _spell_out_rows(text: str) -> str:
    """A table with a question a row, whose other columns, such as the marks, are no keys."""
    lines = text.split("\n")
    names: list[str] = []
    for at, line in enumerate(lines):
        cells = line.split("\t") if "\t" in line else line.split()
        if _TABLE_HEAD.fullmatch(line):
            names = [re.sub(".*(答案|解析)", r"\1", cell.strip()) for cell in cells]
        elif names.count("答案") == 1 and len(cells) == len(names) and cells[0].strip().isdigit():
            row = dict(zip(names, cells, strict=True))
            lines[at] = f"{cells[0].strip()}．{row['答案']}" + (
                f"【解析】{row['解析']}" if "解析" in row else ""
            )
    return _TABLE_HEAD.sub("", "\n".join(lines))


def _spell_out_range(match: re.Match[str]) -> str:
    """`1-3 BCA` or `1、2题：B C`, with a number for each key."""
    named, keys = list(map(int, re.findall(r"\d+", match[1]))), re.findall(f"[A-J]|[{HAN}]+", match[2])
    numbers = named if re.search("[、，,]", match[1]) else range(named[0], named[1] + 1)
    if len(numbers) != len(keys):
        if not keys[0].isascii():
            return match[0]
        # We cannot tell which letter is missing, so each question gets the whole run, which it cannot use.
        numbers = numbers[:50]
        keys = [f"“{named[0]}\x1e{named[-1]}·{''.join(keys)}”"] * len(numbers)
    listed = " ".join(f"【{number}题答案】{key}" for number, key in zip(numbers, keys, strict=True))
    return "\n" * match[2].count("\n") + f" {listed} "
