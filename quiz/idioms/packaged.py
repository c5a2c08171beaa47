"""The dictionary that the installed packages carry, mended."""

import re
from importlib.metadata import distribution
from pathlib import Path

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.cedict import CedictEntry, cedict_entries
from quiz.idioms.corrections import Corrections, read_corrections
from quiz.idioms.misprints import mend_misprints
from quiz.idioms.readings import settle_pinyin
from quiz.idioms.repair import mend_definition, mend_example, mend_quotation
from recommender.lexicon import mended_entries

__getattr__ = names_moved_from(__name__)

_NOT_IN_CEDICT = CedictEntry(syllables=[], english="")


def _package_text(package: str, path: str) -> str:
    # Importing these packages would build their search indexes.
    return Path(str(distribution(package).locate_file(path))).read_text(encoding="utf-8")


def word_frequencies() -> dict[str, int]:
    lines = map(str.split, _package_text("jieba", "jieba/dict.txt").splitlines())
    return {word: int(count) for word, count, _ in lines}


def packaged_entries() -> dict[str, dict[str, str]]:
    """Fields of `Idiom` by idiom."""
    corrections = read_corrections()
    raw = mended_entries(corrections.headwords)
    cedict = cedict_entries(raw)
    entries = {
        idiom: _fields(idiom, entry, cedict.get(idiom, _NOT_IN_CEDICT), corrections)
        for idiom, entry in raw.items()
    }
    mend_misprints(entries, corrections.misprints)
    return entries


def _fields(idiom: str, raw: dict[str, str], cedict: CedictEntry, fixes: Corrections) -> dict[str, str]:
    definition, quotation, example = (
        _respell(raw[field], raw["word"], idiom) for field in ("explanation", "derivation", "example")
    )
    definition = re.sub(
        "(?<=“)[^”]+", lambda word: fixes.headwords.get(word[0], word[0]), mend_definition(definition, idiom)
    )
    fields = {
        "pinyin": fixes.pinyin.get(idiom) or settle_pinyin(idiom, raw["pinyin"], cedict.syllables),
        "definition": fixes.definitions.get(idiom, definition),
        "quotation": mend_quotation(quotation, idiom),
        "example": mend_example(example, idiom),
        "english": fixes.english.get(idiom, cedict.english),
    }
    if standard := fixes.misspellings.get(idiom):
        fields["usage"] = f"规范的写法是“{standard}”，考试中写成“{idiom}”算错别字。"
        fields["usage_en"] = f"The standard spelling is {standard}. Exams mark {idiom} wrong."
    return fields


def _respell(text: str, damaged: str, idiom: str) -> str:
    """What damaged a headword damaged its own entry in the same way."""
    if damaged == idiom:
        return text
    text = text.replace(damaged, idiom)
    if len(damaged) != len(idiom):
        return text
    # Only stand-ins from outside GB 2312: a common character may also be meant as it stands.
    swaps = {ord(a): b for a, b in zip(damaged, idiom, strict=True) if not a.encode("gb2312", "ignore")}
    return text.translate(swaps)
