"""Characters that Word stores as a field's code or in a symbol font, and not as text."""

import re

from quiz.problems.labels import CIRCLED

from .marked import DOTTED, PICTURE, Marked


def _numbers(*firsts: int) -> dict[int, str]:
    return {first + n: CIRCLED[n] for first in firsts for n in range(10)}


_FONTS = {
    "wingdings": _numbers(0x81, 0x8C)
    | {0x20: " ", 0x6C: "●", 0x6F: "□", 0x71: "□", 0x9F: "·", 0xA1: "○", 0xA8: "□", 0xFB: "×", 0xFC: "√"},
    "wingdings 2": _numbers(0x6A, 0x75) | {0x20: " ", 0x4F: "×", 0x50: "√", 0xA3: "□"},
    "symbol": {ord(character): character for character in " !#%&()+,./0123456789:;<=>?[]_{|}"}
    | {0x2D: "-", 0x7E: "~", 0xAE: "→", 0xB4: "×", 0xB7: "·", 0xBC: "…", 0xBE: "—", 0xD6: "√", 0xD7: "·"},
}
_SYMBOL_FIELD = re.compile(r'(?i)\s*symbol\s+(\d{1,5})(?:.*?\\f\s*"([^"]*)")?')
_CIRCLED_FIELD = re.compile(r"(?i)\s*=\s*(\d{1,2})\s*\\\*\s*GB3")
_EQUATION = re.compile(r"(?i)\s*eq\b")
_OVERSTRUCK = re.compile(
    r"(?i)\\o\s*(?:\\a[cdlr]\s*)?\(((?:[^(),]|\([^()]*\))*)[,;]((?:[^()]|\([^()]*\))*)\)"
)
_RAISED_OR_LOWERED = re.compile(r"(?i)\\s\s*\\(?:up|do)\s*-?\d*\s*\(([^()]*)\)")
_BOXED = re.compile(r"(?i)\\x\s*(?:\\\w\w\s*)*\(([^()]*)\)")
_LONGEST_CODE = 1000


def symbol(font: str, code: int) -> str:
    """A symbol that we do not know counts as a picture, which raises a doubt."""
    if font.lower() not in _FONTS and code > 0xFF and not 0xD800 <= code < 0xF900:
        return chr(code)
    return _FONTS.get(font.lower(), {}).get(code & 0xFF, PICTURE)


def field_text(code: Marked, result: Marked) -> Marked:
    """What a field shows. An equation is drawn from its code, and stores no result."""
    code = code[:_LONGEST_CODE]
    if _EQUATION.match(code.text):
        shown = [_overstruck(code, match) for match in _OVERSTRUCK.finditer(code.text)]
        shown = shown or [code[slice(*match.span(1))] for match in _BOXED.finditer(code.text)]
        return Marked.join(shown) or result or Marked.of(PICTURE)
    if not result and (match := _SYMBOL_FIELD.match(code.text)):
        return Marked.of(symbol(match[2] or "", int(match[1])))
    if not result and (match := _CIRCLED_FIELD.match(code.text)):
        return Marked.of(_enclosed(match[1]))
    return result


def _overstruck(code: Marked, match: re.Match[str]) -> Marked:
    """One text printed over another: a circle and its number, a character and its dot, or a pinyin guide."""
    layers = [code[slice(*match.span(group))].strip() for group in (1, 2)]
    bare = [_RAISED_OR_LOWERED.sub(r"\1", layer.text).strip() for layer in layers]
    for index, (text, other) in enumerate([bare, bare[::-1]]):
        if re.fullmatch("[○〇◯□△◇]", other):
            return Marked.of(_enclosed(text))
        if re.fullmatch("[．.·•﹒。]+", other):
            return Marked.of(text, DOTTED)
        if _RAISED_OR_LOWERED.match(layers[1 - index].text) and layers[index].text == text:
            return layers[index]
    return Marked.of(bare[1])


def _enclosed(text: str) -> str:
    return chr(ord("①") + int(text) - 1) if re.fullmatch("[1-9]|1[0-9]|20", text) else text
