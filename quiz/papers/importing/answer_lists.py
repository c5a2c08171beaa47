"""The answers that follow a question, a group of questions or a whole paper."""

import re
from dataclasses import dataclass

from .keys import split_key

_KEY_NAMES = r"(?:参考|正确|标准|本题)?答案"
_NOTE_NAMES = (
    r"(?:答案|试题|题目)?(?:解析|详解|解答|分析|点评|点睛|考点|专题|导语|难度|知识点|来源|解题思路|评分标准)"
)
_LABEL = re.compile(
    rf"[【\[〖]\s*(?P<boxed>{_NOTE_NAMES}|{_KEY_NAMES}|答案[与及和]解析)\s*[】\]〗][：:]?"
    rf"|(?<![^\s。．.、）)A-J])(?P<plain>{_NOTE_NAMES}|{_KEY_NAMES}|你的答案|(?i:answer|key|explanation))"
    r"[是为]?\s*[：:]"
    rf"|(?:(?m:^)|(?<=\d[.．、]))[ \t]*(?P<bare>答案|解析)(?:[ \t]+|(?=[A-J])|(?<=解析)(?m:$))"
)
_KEY_LABEL = re.compile(rf"(?i){_KEY_NAMES}|答案[与及和]解析|answer|key")
_CATALOGUE_LABEL = re.compile("考点|专题|难度|知识点|来源|导语|你的")
_RANGE = re.compile(
    r"(?<!\d)(\d{1,4})\s*[-~～—–－至]+\s*(\d{1,4})\s*题?[.．、:：]?\s*((?:[A-J][ \t、,，]*)+)"
)
_NUMBER = re.compile(
    r"(?m)【(?:第)?(?P<boxed>\d{1,4})题(?:详解|答案|解析)】|【小[题问](?P<part>\d{1,2})(?:详解)?】"
    r"|(?<![^\s。；;，,A-J】：])"
    r"(?:第?(?P<plain>\d{1,4})\s*(?:题[.．、:：]?|[.．、:：)）](?!\d)|(?=[A-J](?![A-Za-z])))"
    r"|[（(](?P<bracketed>\d{1,2})[）)])"
)
_ONLY_KEYS = re.compile(
    r"(?:\d{1,4}(?: ?[-~～—–－至]+ ?\d{1,4})?[.．、:：)） ]*[A-J](?:[ 、,，]*[A-J])*+[\s;；,，。]*+)++"
)
_HEADING = re.compile(
    r"(?:[^。，：:\n]{0,40}(?:参考答案|答案[与及和]?(?:试题)?[解详]析?|试[题卷]答案|[练习题】）》 ]答案)"
    r"|[【\[]?答\s*案|(?i:answer key|answers))"
    r"(?:[与及和]?(?:试题|详细)?(?:解析|详解|评分\w{2})|部分)?[】\]]?[：:]?"
)


@dataclass(frozen=True)
class ListedKey:
    # Such as "17" or "(2)". Empty for the question just above.
    number: str
    key: str = ""
    explanation: str = ""


def answer_starts_at(line: str) -> int | None:
    """Where a key or an explanation starts in a line. Words such as 分析： also open lines of prose."""
    for match in _LABEL.finditer(line):
        if match["boxed"] or re.search(r"(?i)答案|解析|answer|key|explanation", match[0]):
            return match.start()
    return None


def is_answer_heading(line: str) -> bool:
    return (
        len(line) < 60
        and not re.search("[（(]含|附|含答案|带答案", line[1:])
        and bool(_HEADING.fullmatch(line))
    )


def is_key_list(line: str) -> bool:
    return len(line) < 2000 and bool(_ONLY_KEYS.fullmatch(line))


def spell_out_key_table(numbers: str, keys: str) -> str | None:
    """Turn a row of question numbers over a row of letters into `1.B 2.C`."""
    top = re.sub(r"^\s*(?:题号|题目|序号|小题)", "", numbers).split()
    if len(top) < 2 or not all(cell.isascii() and cell.isdigit() for cell in top):
        return None
    row = re.sub(r"^\s*(?:答案|选项)", "", keys)
    # Tabs keep the place of a question whose cell is empty.
    cells = row.split() if len(row.split()) == len(top) else [c.strip() for c in row.split("\t")[-len(top) :]]
    if len(cells) != len(top) or not any(cells) or not all(re.fullmatch("[A-J]*", cell) for cell in cells):
        return None
    return " ".join(f"{number}.{key}" for number, key in zip(top, cells, strict=True) if key)


def read_entries(text: str, numbers: set[str]) -> list[ListedKey]:
    """Divide answers among the question numbers that they name."""
    text = _RANGE.sub(_spell_out_range, text)
    marks = sorted([*_LABEL.finditer(text), *_numbers(text, numbers)], key=re.Match.start)
    entries: list[ListedKey] = []
    seen: set[str] = set()
    number, label, parent, start = "", "答案", "", 0
    for mark in [*marks, None]:
        if mark and mark.start() < start:
            continue
        if piece := text[start : mark.start() if mark else None].strip():
            if _KEY_LABEL.fullmatch(label):
                entries.append(ListedKey(number, *_key_and_explanation(piece)))
            elif not _CATALOGUE_LABEL.search(label):
                entries.append(ListedKey(number, explanation=piece))
        if mark is None:
            break
        start = mark.end()
        if mark.re is _LABEL:
            label = mark[mark.lastgroup or 0]
        elif mark["part"] or mark["bracketed"]:
            number = parent + _number_of(mark)
        else:
            number = parent = _number_of(mark)
            if mark["boxed"]:
                label = "答案" if "答案" in mark[0] else "解析"
            elif re.match(
                r"\s*[A-J](?![A-Za-z项、.．：:，,])|\s*[A-J][.．，]?\s*(?:\n|$)", text[start : start + 9]
            ) or (number not in seen and entries and entries[0].number):
                label = "答案"
            seen.add(number)
    return entries


def _numbers(text: str, known: set[str]) -> list[re.Match[str]]:
    """Within an explanation a number counts only at the start of a line, or before a key."""
    found = []
    for match in _NUMBER.finditer(text):
        opens = (
            not text[max(0, match.start() - 20) : match.start()]
            .rsplit("\n", 1)[-1]
            .rsplit("】", 1)[-1]
            .strip()
        )
        before_key = re.match(r"\s*(?:[A-J](?![A-Za-z])|[①【]|示例)", text[match.end() : match.end() + 6])
        if _number_of(match) in known or (match["plain"] and before_key):
            after_gap = text[max(0, match.start() - 2) : match.start()].isspace()
            if opens or before_key or after_gap or match["boxed"]:
                found.append(match)
    return found


def _number_of(match: re.Match[str]) -> str:
    number = str(int(match[match.lastgroup or 0]))
    return f"({number})" if match["part"] or match["bracketed"] else number


def _key_and_explanation(piece: str) -> tuple[str, str]:
    if re.match(r"本题|此题|[A-J]\s*(?:项|选项)", piece):
        return "", piece
    return split_key(piece)


def _spell_out_range(match: re.Match[str]) -> str:
    numbers, keys = range(int(match[1]), int(match[2]) + 1), re.findall("[A-J]", match[3])
    if len(numbers) != len(keys):
        # We cannot tell which letter is missing, so each question gets the whole run, which it cannot use.
        return "".join(f"\n{number}.“{match[1]}-{match[2]}{''.join(keys)}”\n" for number in numbers[:50])
    return " " + " ".join(f"{number}.{key}" for number, key in zip(numbers, keys, strict=True)) + " "
