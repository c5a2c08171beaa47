"""How papers number their sections, questions and parts."""

import re

# The labels of the headings above a question or a key, outermost first.
Section = tuple[str, ...]

NUMBER = re.compile(
    r"\s*(?:[（(]\s*(?P<key>[A-J√×]|\d(?=\s*[）)]\s*\d+\s*[.．、](?!\d)))?\s*[）)]\s*|_{2,}\s*(?=\d))?"
    r"(?:第\s*(\d{1,4})\s*题\s*[.．、:：]?"
    r"|[【\[](?:例|典例|例题|题)?\s*(\d{1,4})[】\]]|(?:例|例题|题目?|Q)\s*(\d{1,4})\s*(?:[.．、:：\s]|(?=[_（(【]))"
    r"|(\d{1,4})\s*(?:[.．、)）:：]|\t|$|(?=\s*(?:下列|依次|[（(]\d+\s*分|[（(]\s*[A-J\d]?\s*[）)]))"
    r"| +(?=[^\s\d年月日个岁万亿多名分].*(?:__|[（(]\s*[）)]))))"
)
PART = re.compile(r"\s*(?:[（(](\d{1,2})[）)]|【小题(\d{1,2})】)[.．、]?")

_ORDINAL = "[一二三四五六七八九十]{1,3}"
HEADING = re.compile(
    rf"{_ORDINAL}\s*[、.．]|[（(]{_ORDINAL}[）)]|第[一二三四五ⅠⅡⅢI]+\s*(?:卷|部分)|[ⅠⅡⅢⅣ][.．、]"
    r"|[A-C] ?[组卷](?=\s*$|[\s：:]+\w{2,8}\s*$|[（(]\w+[）)]$)"
    rf"|(?:(?:成语)?(?:练习|训练)[（(]?(?:{_ORDINAL}|\d{{1,2}})[）)]?|第{_ORDINAL}(?:[组关课套周天]|单元)"
    r"|(?:单项|多项)?(?:选择|单选|多选|填空|判断)题)(?=\s*(?:$|[：:]|[（(][^（）()]*分)|\s+1[.．、])"
)


# The title of a passage within a section.
SUBTITLE = re.compile(
    rf"[【\[]?(?:(?:资料|材料|语段|文段|活动|任务|板块|篇章|题型|类型|考点|专题)\s*(?:{_ORDINAL}|\d)|第{_ORDINAL}(?:[站章篇幕节]|部分)"
    r"|前言|后记|序言|结语|卷首语|结束语|引言|尾声)(?:[】\]：:\s]|$)"
)


def section_label(heading: str) -> str:
    """What a list of answers calls the section: 一, (一), 练习二, 选择题, or its whole title."""
    match = HEADING.match(heading.strip())
    return re.sub(r"[\s、.．）)]", "", match[0]).replace("（", "(") if match else heading.strip()


def nested(section: Section, label: str) -> Section:
    """A heading opens a section beside the last one of its kind, or else within the present one."""
    kinds = [_kind(outer) for outer in section]
    return (*section[: kinds.index(_kind(label)) if _kind(label) in kinds else None], label)


def _kind(label: str) -> str:
    shape = re.sub(rf"{_ORDINAL}|[\dA-CⅠⅡⅢⅣI]+", "#", label)
    return shape if "#" in shape and len(shape) < 7 else ""


def order_of(number: str) -> tuple[int, ...]:
    """(17, 2) for 17(2), and (2,) for both 2 and (2)."""
    return tuple(map(int, re.findall(r"\d+", number)))
