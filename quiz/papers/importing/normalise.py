"""Undoes what keyboards, PDF readers and line wrapping do to Chinese text."""

import re
import unicodedata
from functools import cache

from quiz.idioms.script import keeping_offsets, to_simplified
from quiz.problems.labels import CIRCLED

from .marked import BOLD, DOTTED, PICTURE, UNDERLINED, Line, Marked

HAN = "\u3007\u3400-\u9fff\U00020000-\U0003134f"
# Stands for a run of spaces at a line break, which may be a blank or only an indent.
EDGE_GAP = "\x1f"
SENTENCE_END = re.compile(
    r"(?:[。！？!?；;…：:]|\.\.\.)[”’」』\"）)]*$|[^\x00-\x7f][．.]$|[（(]\s*[A-J]?\s*[）)]$|分\s*[）)]$|(?:一[项组句]|[当确误]的)是$"
    r"|。\s*_+$"
)

_WIDE = f"{HAN}，。、；：？！“”‘’（）《》〈〉「」『』【】…—①-⑳_"
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff"
    "\ufe00-\ufe0f\ufeff\ufffe\uffff]+|\u200d(?![\u2600-\u27bf\U0001f000-\U0001faff])"
)
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_WIDE_SPACE = re.compile("[\u3000\u2003]")
_RADICAL_SUPPLEMENT = dict(
    zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻯⻰⻳⺎⺒⻑⻝",
        "母民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿竜龙龟兀巳長食",
        strict=True,
    )
)
# NFKC over the whole text would also turn ① into 1 and ， into a comma.
_COMPATIBLE = [(0x2F00, 0x2FD5), (0xF900, 0xFAD9), (0xFF10, 0xFF19), (0xFF21, 0xFF3A), (0xFF41, 0xFF5A)]
_SAME_LENGTH = str.maketrans(
    {
        chr(c): unicodedata.normalize("NFKC", chr(c))
        for first, last in _COMPATIBLE
        for c in range(first, last + 1)
    }
    | _RADICAL_SUPPLEMENT
    | dict.fromkeys("\xa0\u2000\u2001\u2002\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f", " ")
    | dict.fromkeys("＿▁﹍﹎﹏‗", "_")
    | {chr(first + n): CIRCLED[n] for first in (0x2776, 0x2780, 0x278A) for n in range(10)}
    | {"﹙": "（", "﹚": "）", "︵": "（", "︶": "）"}
    | {"﹒": "．", "戶": "户"}
)
_DOT_AFTER_EACH = re.compile(f"(?:[{HAN}]\\s{{0,3}}[．\u0323]\\s{{0,3}}){{2,}}|(?:[{HAN}] ?[.·•] ?){{3,}}")
_DOTS_AFTER_ALL = re.compile(f"([{HAN}]{{1,12}})\\s?((?:． ?){{2,12}})")
# Some sites give the dots as full stops, a few characters at a time: 差强..人意..
_FULL_STOPS_AFTER = re.compile(
    rf"(?:[{HAN}]{{2}}\.\.){{2,}}|[{HAN}]{{4}}\.{{4}}|[{HAN}]\.[{HAN}]{{3}}\.{{3}}|[{HAN}]{{3}}\.{{3}}[{HAN}]\."
)
_STOP = re.compile(f"(?<=[{HAN}”）》])．(?=\\s|$)")
_SPACE = re.compile(r"[^\S\n]+")
# An idiom within an English sentence keeps its spaces.
_NEEDLESS_SPACE = re.compile(
    rf"(?!(?<=[a-z]{{2}}) [{HAN}]|(?<=[{HAN}]) [a-z]{{2}})(?:(?<=[{_WIDE}\n]) | (?=[{_WIDE}\n]))"
)
_ITEM_START = re.compile(r"[①-⑳⑴-⒇]|[（(]\d{1,2}[）)]|[（(]?[A-J][.．、）)]|[A-J]项|【")
_MARKDOWN_PREFIX = re.compile(r"(?m)^(?:#{1,6} |> ?| {0,8}[-*•] (?=[A-J*]))")
_MARKDOWN_BOLD = re.compile(r"\*\*([^*\n]{1,100})\*\*")
_MARKDOWN_TABLE = re.compile(r"(?m)^\|(.*)\|[ \t]*$")
_WRITTEN_BLANK = re.compile(
    r"\$? ?\\underline ?\{(?:\\q?quad|\\[hm]space\*? ?\{[^{}]*\}|\\text ?\{ *\}|[\\ ~;,])*+\} ?\$?"
    r"|\$(?:\\q?quad ?|\\_)+\$|(?:\\_){2,}|<u>(?:\s|&nbsp;|&emsp;|_)*</u>|`_{2,}`"
)
# What is left of a question bank's underlined blank when it is pasted as text.
_PASTED_UNDERLINE = re.compile(r"(?<![（(\u3000])\u3000[ \xa0]{3,}\u3000(?![）)\u3000]|[A-J][.．、])")
_LATEX_UNDERLINE = re.compile(r"\$?\\underline ?\{(?:\\text ?\{)? ?([^\x00-\x7f]{1,20}) ?\}\}?\$?")
_LATEX_LETTERS = re.compile(r"\$(?:\\(?:math(?:rm|bf)|text) ?\{)? ?([A-J]{1,10}[.．]?) ?\}?\$")
_UNDERLINED_NAME = re.compile(r"[ \t]+[A-J①-⑳甲乙丙丁▲\d][ \t]+")
_BRACKETED_WORD = re.compile(f"【([{HAN}，]{{1,20}})】")
_PADDING = re.compile(r"\s+")


def clean(marked: Marked) -> Marked:
    """Plain simplified characters, with `\\n` between lines and an ideographic space as two spaces."""
    marked = marked.sub(_LINE_BREAK, "\n").sub(_INVISIBLE, "")
    marked = marked.sub(_WIDE_SPACE, lambda match: Marked.of("  ", marked.marks[match.start()]))
    lines = marked.text.translate(_SAME_LENGTH).split("\n")
    return Marked("\n".join(map(_simplified, lines)), marked.marks)


def clean_text(text: str) -> str:
    return clean(Marked.of(text)).text


def text_lines(text: str) -> list[Line]:
    """The lines of pasted text, with any Markdown read as Word's formatting would be."""
    marked = clean(Marked.of(_PASTED_UNDERLINE.sub("____", text))).sub(_MARKDOWN_PREFIX, "")
    marked = marked.sub(_MARKDOWN_BOLD, lambda match: Marked.of(match[1], BOLD))
    marked = marked.sub(_WRITTEN_BLANK, "____").sub(_LATEX_UNDERLINE, lambda m: Marked.of(m[1], UNDERLINED))
    marked = marked.sub(_LATEX_LETTERS, lambda match: Marked.of(match[1])).sub(_MARKDOWN_TABLE, _table_row)
    return [Line(line, number) for number, line in enumerate(marked.lines(), 1)]


def read_brackets(marked: Marked) -> Marked:
    """The opposite of `Marked.bracketed`."""
    return marked.sub(_BRACKETED_WORD, lambda match: Marked.of(match[1], DOTTED))


def draw_blanks(marked: Marked) -> Marked:
    """Underlined spaces as underscores. One such space inside an underlined sentence is only a space."""

    def underscores(match: re.Match[str]) -> Marked:
        gap = marked[match.start() : match.end()]
        underlined = sum(
            4 if c == "\t" else 1 for c, m in zip(gap.text, gap.marks, strict=True) if m & UNDERLINED
        )
        return Marked.of("____") if underlined >= 2 and "\n" not in gap.text else gap

    def named(match: re.Match[str]) -> Marked:
        gap = marked[match.start() : match.end()]
        is_blank = all(mark & UNDERLINED for mark in gap.marks) and len(gap) < 5
        return Marked.of(f"__{gap.text.strip()}__") if is_blank else gap

    if not any(marked.marks):
        return marked
    marked = marked.sub(_UNDERLINED_NAME, named)
    return marked.sub(_PADDING, underscores)


def unwrap(marked: Marked) -> Marked:
    """Join the lines that were broken in mid-sentence."""
    parts: list[Marked] = []
    trailing = 0
    for line in marked.lines():
        content = line.strip()
        if not content:
            continue
        if parts:
            before = parts[-1].text
            gap = trailing + len(line) - len(line.text.lstrip())
            starts_item = _ITEM_START.match(content.text) and not content.text[1:].lstrip(" ").startswith("_")
            is_title = (
                len(parts) == 1 and len(before) < 16 < len(content) - 10 and not re.search("[，、_]", before)
            )
            if (
                starts_item
                or (is_title and "。" in content.text and " " in before)
                or (SENTENCE_END.search(before[-12:]) and not _ends_in_dots(before))
            ):
                parts.append(Marked.of("\n"))
            elif gap >= 4:
                parts.append(Marked.of(EDGE_GAP))
            elif (before[-1] + content.text[0]).isascii() and (before[-1] + content.text[0]).isalpha():
                parts.append(Marked.of(" "))
        parts.append(content)
        trailing = len(line) - len(line.text.rstrip())
    return Marked.join(parts)


def read_dots(marked: Marked) -> Marked:
    """Turn emphasis dots that arrive as characters (浩．如．烟．海． or 浩如烟海．．．．) into marks."""

    def after_all(match: re.Match[str]) -> Marked:
        word, count = match[1], match[2].count("．")
        return Marked.of(word[:-count]) + Marked.of(word[-count:], DOTTED)

    if re.search("[．\u0323.·•]", marked.text):
        marked = marked.sub(_FULL_STOPS_AFTER, lambda m: Marked.of(m[0].replace(".", ""), DOTTED))
        marked = marked.sub(_DOTS_AFTER_ALL, after_all)
        marked = marked.sub(_DOT_AFTER_EACH, lambda m: Marked.of(re.sub(f"[^{HAN}]", "", m[0]), DOTTED))
    return marked.sub(_STOP, "。")


def tidy(marked: Marked) -> Marked:
    """Drop the spaces that layout left between Chinese characters."""
    return marked.sub(re.compile(PICTURE), "").sub(_SPACE, " ").sub(_NEEDLESS_SPACE, "").strip()


def _table_row(match: re.Match[str]) -> Marked:
    is_rule = not match[1].strip("-:| ")
    return Marked.of("" if is_rule else "\t".join(cell.strip() for cell in match[1].split("|")))


def _ends_in_dots(text: str) -> bool:
    return text[-1] == "．" and "．" in text[-4:-1]


def _simplified(line: str) -> str:
    """Convert only a line that holds a traditional character: 乾 and 著 are also simplified ones."""
    rare = {c for c in set(line) if c >= "\u3400" and _is_traditional(c)}
    if not rare:
        return line
    converted = keeping_offsets(to_simplified, line)
    return line if rare <= set(converted) else converted


@cache
def _is_traditional(character: str) -> bool:
    simplified = to_simplified(character)
    return not character.encode("gb2312", "ignore") and bool(simplified.encode("gb2312", "ignore"))
