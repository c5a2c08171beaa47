"""A question as it stands in a paper or a row, before we know what kind it is."""

import re
from dataclasses import dataclass, field

from .marked import Marked


@dataclass(eq=False)
class Question:
    where: str
    # The instruction and the sentences, in either order.
    body: Marked
    options: list[Marked] = field(default_factory=list)
    # The reading passage above the question, and the heading of its section.
    passage: Marked = field(default_factory=Marked)
    heading: str = ""
    # Every key that the source states for it, as written.
    keys: list[str] = field(default_factory=list)
    explanation: str = ""
    # The tested idioms, where a table lists them.
    idioms: list[str] = field(default_factory=list)
    # The instruction, where the source keeps it apart from the body.
    stem: str = ""
    # The source says what kind of problem this is, and its text needs no mending.
    verbatim: bool = False
    # Its text as it stood, and where each of its keys stood.
    source: str = ""
    key_sources: list[str] = field(default_factory=list)
    # One of `FORM_NAMES`, where the source or the teacher names it.
    form: str = ""
    # The title of its paper.
    title: str = ""
    # The words that its exercise offers for the blanks, each with its letter or number if it has one.
    bank: dict[str, str] = field(default_factory=dict)
    # Its options are labelled ①②③④, so a number is a key.
    options_are_numbered: bool = False

    @property
    def has_sentences_as_options(self) -> bool:
        options = [option.text for option in self.options]
        return bool(options) and all(
            len(o) > 6 and re.search("[，。！？．]", o) and "  " not in o.strip() for o in options
        )

    @property
    def has_options_from_its_text(self) -> bool:
        text = self.passage.text + self.body.text
        return bool(self.options) and all(option.text.strip() in text for option in self.options)

    def add_key(self, key: str, source: str) -> None:
        self.keys.append(key)
        self.key_sources.append(source)
