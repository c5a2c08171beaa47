"""Finds the lettered options in a question, and the words or sentence numbers in each."""

import re
from dataclasses import dataclass
from itertools import pairwise
from math import prod

from quiz.problems.labels import CIRCLED, LETTERS

from .blanks import has_gap
from .drafts import Idioms
from .lexicon import set_phrases
from .marked import PICTURE, Marked
from .normalise import HAN

_LABEL = re.compile(
    rf"""(?<![A-Za-z_])(?:
        [（(\[【]\ ?(?P<boxed>[A-J])\ ?[）)\]】][.．、]?
      | (?P<dotted>[A-J])\ ?[.．、:：·)）]
      | (?<![^\s。])(?P<comma>[A-J])(?:[，,]|。(?=[{HAN}]))(?![A-J ]*[A-J])
      | (?<!\S)(?P<bare>[A-J])(?=[ \t]+\S|[{HAN}①-⑩“])
      | (?<!\S)[（(]?(?P<lower>[a-j])[.．、)）]
    )""",
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"[\s、/／|｜;；—–―－~～…·-]+")
_NUMBERINGS = [
    CIRCLED,
    "⑴⑵⑶⑷⑸⑹",
    [rf"[（(]{number}[）)]" for number in range(1, 7)],
    [f"{name}[.．、]" for name in "甲乙丙丁"],
]
_ASKS_FOR_ONE = re.compile(r"哪一?[个项句]|何者|的一[项个句]|的是[\s：:]*(?:[（(][\s\d]*[）)])?[\s。]*$")
_OFFERED = re.compile(rf"(?:([A-J])[.．、] ?)?([{HAN}]{{2,8}})")
_WORDS_IN_BRACKETS = re.compile(rf"[（(] *{_OFFERED.pattern}(?:[ \t、/，]+{_OFFERED.pattern}){{1,4}} *[）)]")
_BLANK_NAME = re.compile(r"[①-⑩⑴-⑽]|[（(【\[][\d甲乙丙丁][）)】\]][：:]?|(?<!\S)[甲乙丙丁][：:.．]")


@dataclass(frozen=True)
class Label:
    index: int
    start: int
    end: int
    opens_line: bool
    # Followed by a stop or in brackets, unlike the A of 维生素 A 含量.
    punctuated: bool


def labels(text: str) -> list[Label]:
    found = []
    for match in _LABEL.finditer(text):
        before = text[max(0, match.start() - 40) : match.start()].rsplit("\n", 1)[-1]
        letter = match[match.lastgroup or 0].upper()
        found.append(Label(LETTERS.index(letter), *match.span(), not before.strip(), not match["bare"]))
    return found


def opening_label(text: str) -> str | None:
    found = labels(text[:60])
    return LETTERS[found[0].index] if found and found[0].opens_line else None


def take_options(body: Marked) -> tuple[Marked, list[Marked]]:
    """Split a question into what stands before its options, and the options."""
    run = option_labels(body.text)
    if not run:
        return body, []
    ends = [label.start for label in run[1:]] + [len(body)]
    options = {label.index: body[label.end : end].strip() for label, end in zip(run, ends, strict=True)}
    return body[: run[0].start], [options[index] for index in sorted(options)]


def take_any_options(body: Marked) -> tuple[Marked, list[Marked], bool]:
    """Like `take_options`, but they may also be numbered ①②③④, as in Taiwan. Says whether they were."""
    before, options = take_options(body)
    for numbering in _NUMBERINGS if not options else []:
        marks = in_order(body.text, [rf"(?<![^\s。？?：:）)」]){numbering[0]}", *numbering[1:]])
        if len(marks) < 3:
            continue
        ends = [mark.start() for mark in marks[1:]] + [len(body)]
        items = [body[mark.end() : end].strip() for mark, end in zip(marks, ends, strict=True)]
        stem = body[: marks[0].start()]
        are_words = has_gap(stem.text) and all(len(item) <= 12 and "，" not in item.text for item in items)
        are_whole = all(item and not has_gap(item.text) for item in items)
        if are_whole and (are_words or _ASKS_FOR_ONE.search(stem.text[-60:])):
            return stem, items, True
    return before, options, False


def take_bracketed_options(body: Marked, idioms: Idioms) -> tuple[Marked, list[dict[str, str]]]:
    """Options within the text: 他做事（A.一丝不苟  B.一成不变）。 For each blank, its words by letter."""
    offers = [
        {
            label or letter: word
            for letter, (label, word) in zip(LETTERS, _OFFERED.findall(m[0]), strict=False)
        }
        for m in _WORDS_IN_BRACKETS.finditer(body.text)
    ]
    words = [word for offer in offers for word in offer.values()]
    known = sum(word in idioms or word in set_phrases() for word in words)
    if known * 2 <= len(words) or prod(map(len, offers)) > len(LETTERS):
        return body, []
    bare = body.sub(_WORDS_IN_BRACKETS, "")
    return bare if has_gap(bare.text) else body.sub(_WORDS_IN_BRACKETS, "____"), offers


def has_bracketed_options(text: str) -> bool:
    return bool(_WORDS_IN_BRACKETS.search(text))


def in_order(text: str, patterns: list[str]) -> list[re.Match[str]]:
    """A match for each pattern, one after another, as far as they go."""
    found: list[re.Match[str]] = []
    for pattern in patterns:
        match = re.compile(pattern).search(text, found[-1].end() if found else 0)
        if not match:
            break
        found.append(match)
    return found


def option_labels(text: str) -> list[Label]:
    """The labels, in the order they stand, that best make up a run A, B, C…"""
    # Words in brackets within a sentence belong to the blank there.
    text = _WORDS_IN_BRACKETS.sub(lambda m: m[0] if m.end() >= len(text) - 2 else "□" * len(m[0]), text)
    found = labels(text)[-200:]
    runs = [_run(found[position:], text) for position, label in enumerate(found) if label.index == 0]
    return max(reversed(runs), key=lambda run: (len(run), sum(label.opens_line for label in run)), default=[])


def _run(found: list[Label], text: str) -> list[Label]:
    punctuated = [label for label in found if label.punctuated]
    if [label.index for label in punctuated] == [0, 2, 1, 3]:  # two columns, read downwards
        run = punctuated
    else:
        run = [found[0]]
        while later := [x for x in found if x.index == len(run) and x.start >= run[-1].end]:
            run.append(max(later, key=lambda x: (x.punctuated == run[0].punctuated, x.opens_line)))
            if len(run) > 4 and run[-1].punctuated != run[0].punctuated:
                run.pop()
                break
    gaps = [text[label.end : after.start] for label, after in pairwise(run)]
    in_prose = not run[0].opens_line and (len(run) < 3 or any("_" in gap for gap in gaps))
    names_blanks = not (run[0].opens_line or run[0].punctuated) and re.search(r"[。，]\w", "".join(gaps))
    if len(run) < 2 or in_prose or names_blanks or not all(gap.strip() for gap in gaps):
        return []
    return run if run[0].punctuated or len(run) >= 3 else []


def option_words(options: list[str], idioms: Idioms, blanks: int) -> list[list[str]]:
    """The words of each option. `blanks` settles whether a comma or a space divides words."""
    texts = [re.sub(r"\s*\n\s*", "\n", o.replace(PICTURE, "")).strip().rstrip("。.．;；") for o in options]
    texts = [_BLANK_NAME.sub(" ", text) for text in texts]
    readings = [
        [_words(text, idioms) for text in texts],
        [_words(text.replace("\n", ""), idioms) for text in texts],
        [[word for word in _SEPARATOR.split(text) if word] for text in texts],
        [_between_wide_spaces(text, idioms) for text in texts],
        [_in_fours(_words(text, idioms)) for text in texts],
        [[re.sub(r"\s", "", text)] for text in texts if not re.search(r"\S{2}\s+\S{2}", text)],
    ]
    even = [words for words in readings if len(words) == len(texts) and len({len(o) for o in words}) == 1]
    return next((words for words in even if len(words[0]) == blanks), even[0] if even else readings[0])


def sentence_numbers(option: str) -> list[int] | None:
    """The indexes in an option such as ①②④, or None if it is another kind of option."""
    option = re.sub(r"[\s、，,。.．；;（）()和与第句处]", "", option)
    if not re.fullmatch(r"[①-⑩⑴-⑽1-9]{1,10}", option):
        return None
    return [
        CIRCLED.index(c) if c in CIRCLED else "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽".index(c) if c > "9" else int(c) - 1 for c in option
    ]


def _words(text: str, idioms: Idioms) -> list[str]:
    words: list[str] = []
    for piece in filter(None, _SEPARATOR.split(text)):
        whole = piece.replace(",", "，").strip("，")
        for word in [whole] if whole in idioms else filter(None, whole.split("，")):
            # A PDF may put a space inside an idiom.
            if words and words[-1] + word in idioms and words[-1] not in idioms and word not in idioms:
                words[-1] += word
            else:
                words.append(word)
    return words


def _between_wide_spaces(text: str, idioms: Idioms) -> list[str]:
    """One space may stand inside a word, but not between two idioms."""
    words = filter(None, re.split(r"\s{2,}|\t", text))
    return [part for w in words for part in (w.split() if all(p in idioms for p in w.split()) else [w])]


def _in_fours(words: list[str]) -> list[str]:
    """Idioms that lost the spaces between them."""
    split = [[w[i : i + 4] for i in range(0, len(w), 4)] if len(w) % 4 == 0 else [w] for w in words]
    return [word for parts in split for word in parts]
