"""Simplified and traditional characters."""

from collections.abc import Callable
from functools import cache

from opencc import OpenCC


@cache
def _converter(config: str) -> OpenCC:
    return OpenCC(config)


def to_simplified(text: str) -> str:
    return _converter("t2s").convert(text)


def from_taiwanese(text: str) -> str:
    """Like `to_simplified`, but also 著 to 着, which would spoil a text that is simplified already."""
    return _converter("tw2s").convert(text)


def to_traditional(text: str) -> str:
    return _converter("s2tw").convert(text)


def keeping_offsets(convert: Callable[[str], str], text: str) -> str:
    """The converted text if each character stays in its place, and otherwise the text as it is."""
    converted = convert(text)
    return converted if len(converted) == len(text) else text
