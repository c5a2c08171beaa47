from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from quiz.idioms.bundled import Bundled
from quiz.idioms.corrections import english_is_written_here, misspellings
from quiz.idioms.script import to_traditional
from quiz.idioms.search_keys import search_keys
from recommender.problems import MAX_IDIOM_LENGTH

# Counts in jieba's word list. Our own entries are all in current use, which that list's age can hide.
VERY_COMMON, COMMON, OCCASIONAL = 200, 30, 4
MOST_COMPARED = 4
# Anything shorter is nearly always an ordinary word, even an entry such as 下马威.
SHORTEST_IDIOM = 4


class Level(models.IntegerChoices):
    BEGINNER = 1, _("Beginner")
    INTERMEDIATE = 2, _("Intermediate")
    ADVANCED = 3, _("Advanced")
    EXAM = 4, _("Exam")


class Connotation(models.TextChoices):
    PRAISE = "褒义", _("approving")
    BLAME = "贬义", _("disapproving")
    NEUTRAL = "中性", _("neutral")


class OriginKind(models.TextChoices):
    HISTORY = "history", _("Historical story")
    LITERATURE = "literature", _("Classical literature")
    FABLE = "fable", _("Fable or proverb")
    FOREIGN = "foreign", _("Foreign literature")
    METAPHOR = "metaphor", _("Metaphor")


class MisuseKind(models.TextChoices):
    LITERAL = "literal", _("Taken literally")
    CONNOTATION = "connotation", _("Wrong praise or blame")
    SUBJECT = "subject", _("Wrong subject")
    POLITENESS = "politeness", _("Wrong politeness")
    REDUNDANT = "redundant", _("Said twice")
    NEGATION = "negation", _("Wrong negation")
    SYNONYM = "synonym", _("Confused near-synonym")


class Idiom(Bundled):
    text = models.CharField(_("idiom"), max_length=MAX_IDIOM_LENGTH, unique=True)
    traditional = models.CharField(_("traditional form"), max_length=MAX_IDIOM_LENGTH, blank=True)
    pinyin = models.CharField(_("pinyin"), max_length=200, blank=True)
    definition = models.TextField(_("definition"))
    english = models.TextField(_("English meaning"), blank=True)
    literal = models.TextField(_("literal gloss"), blank=True)
    quotation = models.TextField(_("source quotation"), blank=True)
    example = models.TextField(_("example"), blank=True)
    modern_example = models.TextField(_("modern example"), blank=True)
    modern_example_en = models.TextField(_("modern example in English"), blank=True)
    frequency = models.PositiveIntegerField(_("frequency"), default=0, db_index=True)

    level = models.PositiveSmallIntegerField(_("level"), choices=Level, null=True, blank=True, db_index=True)
    connotation = models.CharField(_("connotation"), max_length=2, choices=Connotation, blank=True)
    usage = models.TextField(_("usage note"), blank=True)
    usage_en = models.TextField(_("usage note in English"), blank=True)
    # Each is {"idiom", "zh", "en"}: a near-synonym and one line on the difference.
    synonyms = models.JSONField(_("near-synonyms"), default=list, blank=True)

    origin_kind = models.CharField(_("kind of origin"), max_length=12, choices=OriginKind, blank=True)
    story_source = models.CharField(_("source work"), max_length=200, blank=True)
    story = models.TextField(_("story"), blank=True)
    story_en = models.TextField(_("story in English"), blank=True)

    misuse_kind = models.CharField(_("kind of misuse"), max_length=12, choices=MisuseKind, blank=True)
    right_sentence = models.TextField(_("right sentence"), blank=True)
    wrong_sentence = models.TextField(_("wrong sentence"), blank=True)
    misuse = models.TextField(_("explanation of the misuse"), blank=True)
    misuse_en = models.TextField(_("explanation of the misuse in English"), blank=True)

    # Derived from the text, the traditional form and the pinyin: see search_keys.py.
    search_characters = models.TextField(editable=False, default="")
    search_letters = models.TextField(editable=False, default="")
    search_syllables = models.TextField(editable=False, default="")
    search_initials = models.TextField(editable=False, default="")

    class Meta:
        verbose_name = _("idiom")
        verbose_name_plural = _("idioms")

    def __str__(self) -> str:
        return self.text

    def save(self, *args: Any, **options: Any) -> None:
        self.traditional = self.traditional or to_traditional(self.text)
        keys = search_keys(self.text, self.traditional, self.pinyin)
        for field, key in keys.items():
            setattr(self, field, key)
        if options.get("update_fields"):
            options["update_fields"] = {*options["update_fields"], *keys}
        super().save(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("idioms:entry", args=[self.text])

    @property
    def standard_spelling(self) -> str:
        """Empty unless this entry is a known misspelling."""
        return misspellings().get(self.text, "")

    @property
    def is_own_entry(self) -> bool:
        """Whether the meaning was written for this site; packaged entries have no literal gloss."""
        return self.is_bundled and bool(self.literal) and "literal" not in self.edited_fields

    @property
    def has_own_english(self) -> bool:
        """Whether the English was written for this site, and so is not CC-CEDICT's."""
        return self.is_own_entry or english_is_written_here(self.text)

    @property
    def commonness(self) -> str:
        if self.frequency >= VERY_COMMON:
            return gettext("very common")
        if self.frequency >= COMMON or self.is_own_entry:
            return gettext("common")
        return gettext("less common") if self.frequency >= OCCASIONAL else gettext("rare")


class Variant(Bundled):
    """Another spelling of an idiom. It may have an entry of its own in the packaged dictionary."""

    text = models.CharField(_("variant spelling"), max_length=MAX_IDIOM_LENGTH, unique=True)
    idiom = models.ForeignKey(Idiom, models.CASCADE, related_name="variants", verbose_name=_("idiom"))

    class Meta:
        verbose_name = _("variant spelling")
        verbose_name_plural = _("variant spellings")

    def __str__(self) -> str:
        return self.text


class ConfusableGroup(Bundled):
    """Idioms that learners take for each other."""

    slug = models.CharField(max_length=60, unique=True)
    # The members with a space around each, so that a group can be found by one of them.
    idioms = models.TextField()
    shared = models.TextField()
    shared_en = models.TextField()
    # Each is {"idiom", "zh", "en"}: a member and what sets it apart.
    members = models.JSONField()

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.idioms.strip()

    def get_absolute_url(self) -> str:
        return reverse("idioms:compare", query={"q": str(self)})


class MeaningPage(models.Model):
    """A part of the index that meanings.py searches."""

    heading = models.CharField(max_length=3, unique=True)
    # By term: an idiom's id and its score, then the next idiom's id and score, and so on.
    postings = models.JSONField()

    def __str__(self) -> str:
        return self.heading
