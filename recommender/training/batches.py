"""Draws the examples of each training step. A seed and the step's number decide them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from recommender.datafiles import Use
from recommender.networks.base import MAX_DEFINITION_LENGTH, DefinedIdiom
from recommender.slots import Slot
from recommender.training.corpus import Corpus

# How often a sentence is seen in an epoch. Exams are written like essays and news, not like fiction.
SOURCE_WEIGHTS = {
    "books": 0.8, "news": 1.5, "zaojv": 2, "fewclue": 2, "exam-reading": 2, "usage": 2.5, "misuse": 1.5,
}  # fmt: skip
GLOSS = "gloss"
_CLAUSE_END = re.compile("[，。；！？：,;!?]")
_NEGATION = re.compile("(不能|不要|不可|不应|不会|不再|不该|并非|不是|绝不|决不|从不|切忌|切勿|避免|没有)$")
_WITHOUT_NEGATION = {"不能": "要", "不要": "要", "不可": "应", "不应": "应", "不会": "会", "不是": "是"}


@dataclass
class Batch:
    uses: list[Use]
    # The batch's own idioms, which are each other's wrong answers, and then hard ones.
    candidates: list[DefinedIdiom]
    targets: list[int]


class Sampler:
    def __init__(
        self, corpus: Corpus, batch_size: int, seed: int, glosses: bool, hard_share: float = 0.75
    ) -> None:
        self.hard_share = hard_share
        self.corpus, self.batch_size, self.seed, self.glosses = corpus, batch_size, seed, glosses
        # For each idiom, one that the network lately preferred in its place.
        self.rivals: dict[str, str] = {}
        self._sharing: dict[str, list[str]] = defaultdict(list)
        for idiom in corpus.trained:
            for character in sorted(set(idiom)):
                self._sharing[character].append(idiom)
        self._epoch = 0, self._shuffled(0)
        self.steps_per_epoch = max(1, len(self._epoch[1]) // batch_size)

    def batch(self, step: int, rng: random.Random) -> Batch:
        epoch, index = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch[0]:
            self._epoch = epoch, self._shuffled(epoch)
        order = self._epoch[1]
        uses = [order[(index * self.batch_size + i) % len(order)] for i in range(self.batch_size)]
        hard = [self.wrong_idiom(use.idiom, rng) for use in uses[: int(len(uses) * self.hard_share)]]
        idioms = dict.fromkeys([use.idiom for use in uses] + hard)
        # Where the sentence is the idiom's own definition, the candidate must not carry that text too.
        asked = {use.idiom for use in uses if use.source == GLOSS}
        candidates = [
            DefinedIdiom(idiom, "") if idiom in asked else self.entry(idiom, rng) for idiom in idioms
        ]
        columns = {idiom: column for column, idiom in enumerate(idioms)}
        return Batch(uses, candidates, [columns[use.idiom] for use in uses])

    def entry(self, idiom: str, rng: random.Random) -> DefinedIdiom:
        """One of the idiom's definitions, or at times none, as for an option outside the dictionary."""
        definitions = self.corpus.definitions.get(idiom)
        return DefinedIdiom(idiom, rng.choice(definitions) if definitions and rng.random() > 0.08 else "")

    def wrong_idiom(self, idiom: str, rng: random.Random, synonym_share: float = 0.3) -> str:
        """A near-synonym, an antonym, a look-alike or a rival."""
        kinds: list[Sequence[str]] = [
            self.corpus.synonyms.get(idiom, []),
            self.corpus.antonyms.get(idiom, []),
            self._sharing[rng.choice(idiom)],
            [self.rivals.get(idiom, idiom)],
        ]
        for kind in rng.choices(kinds, [synonym_share, 0.2, 0.15, 0.35], k=3):
            if kind and (other := rng.choice(kind)) != idiom and other in self.corpus.counts:
                return other
        return rng.choice(self.corpus.trained)

    def swaps(self, uses: Sequence[Use], rng: random.Random) -> Iterator[Use]:
        """Each sentence, and a wrong version of it: with another idiom, or without its negation."""
        for use in uses:
            yield use
            negation = _NEGATION.search(use.left)
            if negation and rng.random() < 0.5:
                left = use.left[: negation.start()] + _WITHOUT_NEGATION.get(negation[0], "")
                yield use._replace(left=left, correct=False)
            elif (other := self.wrong_idiom(use.idiom, rng, synonym_share=0.08)) != use.idiom:
                yield use._replace(idiom=other, correct=False)

    def _shuffled(self, epoch: int) -> list[Use]:
        rng = random.Random(f"{self.seed} epoch {epoch}")
        uses = [
            use
            for use in self.corpus.uses
            for _ in range(int(SOURCE_WEIGHTS.get(use.source, 1) + rng.random()))
        ] or list(self.corpus.uses)
        if self.glosses:
            uses += self._glosses(rng)
        rng.shuffle(uses)
        return uses

    def _glosses(self, rng: random.Random) -> Iterator[Use]:
        """Made-up sentences from definitions, synonyms and antonyms."""
        for idiom in self.corpus.trained:
            if definitions := self.corpus.definitions.get(idiom):
                definition = rng.choice(definitions)[:MAX_DEFINITION_LENGTH]
                yield Use("", idiom, "，" + definition.replace(idiom, ""), GLOSS)
            if synonyms := self.corpus.synonyms.get(idiom):
                yield Use(rng.choice(synonyms) + "，", idiom, "。", "related")
            if (antonyms := self.corpus.antonyms.get(idiom)) and rng.random() < 0.5:
                yield Use(f"不是{rng.choice(antonyms)}，而是", idiom, "。", "related")


def cropped(use: Use, rng: random.Random) -> Slot:
    """Augmentation: sometimes drops the outer clauses, so that the network learns from near words too."""
    left, right = use.left, use.right
    if rng.random() < 0.2 and (cuts := [m.end() for m in _CLAUSE_END.finditer(left[:-10])]):
        left = left[rng.choice(cuts) :]
    if rng.random() < 0.2 and (cuts := [m.start() for m in _CLAUSE_END.finditer(right, 6)]):
        right = right[: rng.choice(cuts)] + "。"
    return Slot(left, right)
