"""The list of idioms that an exercise offers for its blanks."""

import re
import unicodedata

from .drafts import Idioms
from .lexicon import set_phrases
from .marked import Marked
from .normalise import HAN

_TITLE = re.compile(
    r"^\s*[【\[]?(?:(?:备选|可选|供选|参考)?(?:成语|词语|词库|词|选项|备选)|选\w{1,12}填空)[】\]：:。]+"
)
_LABEL = r"[A-Za-z①-⑳⑴-⒇]|\d{1,2}"
_BETWEEN = r"\s、，,；;。.．/|【】\[\]（）()"
_ENTRY = re.compile(rf"(?:({_LABEL})[{_BETWEEN}]*)?([{HAN}]{{2,}})")
_ONLY_ENTRIES = re.compile(rf"(?:[{_BETWEEN}]|{_LABEL}|[{HAN}]{{2,8}}+(?![{HAN}]))++")


def take_word_bank(text: Marked, idioms: Idioms) -> tuple[dict[str, str], Marked]:
    """The words on the lines that only list idioms, each with its label; and the other lines."""
    bank: dict[str, str] = {}
    rest: list[Marked] = []
    for line in text.lines():
        listed = _TITLE.sub("", line.text)
        is_list = len(listed) < 400 and _ONLY_ENTRIES.fullmatch(listed)
        entries = _ENTRY.findall(listed) if is_list and not re.search(r"[（(]\s*[）)]|，.*。", listed) else []
        known = sum(word in idioms or word in set_phrases() for _label, word in entries)
        if known * 2 > len(entries) or (bank and len(entries) > 1 and not rest):
            bank |= {word: _plain(label) for label, word in entries}
        else:
            rest.append(line)
    # A bank in two columns is labelled downwards.
    in_order = sorted(bank.items(), key=lambda entry: entry[1].zfill(2)) if all(bank.values()) else bank
    return (dict(in_order), Marked.join(rest, "\n")) if len(bank) > 1 else ({}, text)


def with_bank_words(key: str, bank: dict[str, str]) -> str:
    """A key that names the words of a bank by their labels, with the words in their place."""
    if not bank or re.search(f"[{HAN}]", key):
        return key
    words = {label: word for word, label in bank.items()}
    labels = [_plain(label) for label in re.findall(_LABEL, key)]
    if labels[::2] == [str(n + 1) for n in range(len(labels) // 2)] and "1" not in words:
        labels = labels[1::2]  # ①C ②A
    return "；".join(words[label] for label in labels) if labels and set(labels) <= set(words) else key


def _plain(label: str) -> str:
    """2 for ② and ⑵, and B for b."""
    return unicodedata.normalize("NFKC", label).strip("()").upper()
