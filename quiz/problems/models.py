import hashlib
import json
import random
from functools import cached_property

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from quiz.idioms.bundled import Bundled
from quiz.idioms.models import Level, MisuseKind
from quiz.problems.keys import Choice, Key, key_fits
from recommender.problems import MAX_IDIOM_LENGTH, Cloze, Coherence, ProblemError, parse_problem
from recommender.problems import Problem as Shape


class Kind(models.TextChoices):
    CLOZE = "cloze", _("One blank")
    PASSAGE = "passage", _("Several blanks")
    WRITTEN = "written", _("Write the idiom in")
    COHERENCE = "coherence", _("One of several sentences")
    COMBINATION = "combination", _("Three of six sentences")

    @classmethod
    def of(cls, shape: Shape) -> "Kind":
        if isinstance(shape, Coherence):
            return cls.COMBINATION if shape.options else cls.COHERENCE
        if not shape.options:
            return cls.WRITTEN
        return cls.CLOZE if shape.blanks == 1 else cls.PASSAGE


class ProblemSet(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="problem_sets")
    title = models.CharField(_("title"), max_length=200)
    is_shared = models.BooleanField(_("shared"), default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("problem set")
        verbose_name_plural = _("problem sets")

    def __str__(self) -> str:
        return self.title


class ProblemQuerySet(models.QuerySet["Problem"]):
    def bank(self) -> "ProblemQuerySet":
        """The problems that any learner may be asked."""
        return self.filter(problem_set=None, is_retired=False, key__isnull=False)


class Problem(Bundled):
    """An editable problem with its key, in the bank or in a teacher's set."""

    slug = models.CharField(max_length=60, unique=True, null=True, editable=False)  # noqa: DJ001
    problem_set = models.ForeignKey(
        ProblemSet, models.CASCADE, related_name="problems", null=True, blank=True
    )
    position = models.PositiveIntegerField(default=0)
    content = models.JSONField(_("content"))
    key = models.JSONField(_("key"), null=True, blank=True)
    explanation = models.TextField(_("explanation"), blank=True)
    explanation_en = models.TextField(_("explanation in English"), blank=True)
    level = models.PositiveSmallIntegerField(_("level"), choices=Level, null=True, blank=True)
    misuse_kind = models.CharField(_("kind of misuse"), max_length=12, choices=MisuseKind, blank=True)
    is_retired = models.BooleanField(_("retired"), default=False)

    # With these a one-blank cloze can also be played with unrelated options, or typed.
    random_distractors = models.JSONField(_("random distractors"), default=list, blank=True)
    also_accepted = models.JSONField(_("also accepted when typed"), default=list, blank=True)

    # Derived from the content and the key, for choosing problems.
    kind = models.CharField(_("kind"), max_length=12, choices=Kind, editable=False)
    idiom = models.CharField(_("idiom"), max_length=MAX_IDIOM_LENGTH, editable=False, db_index=True)

    objects = ProblemQuerySet.as_manager()

    class Meta:
        verbose_name = _("problem")
        verbose_name_plural = _("problems")
        indexes = [models.Index(fields=["problem_set", "kind", "level"])]

    def __str__(self) -> str:
        return (self.content.get("text") or self.content["sentences"][0]["text"])[:40]

    def save(self, *args, **kwargs) -> None:  # type: ignore[no-untyped-def]
        self.derive()
        super().save(*args, **kwargs)

    def derive(self) -> None:
        """Fill the derived fields. `save` does so; call it before `bulk_create`."""
        shape = self.shape
        self.kind = Kind.of(shape)
        self.idiom = "" if self.key is None else chosen_idioms(shape, self.key)[0]

    def clean(self) -> None:
        if self.content is None:
            return
        try:
            shape = self.shape
        except ProblemError as error:
            raise ValidationError(str(error)) from error
        if self.key is not None and not key_fits(shape, self.key):
            raise ValidationError(_("The key does not match the options or the blanks."))

    @property
    def shape(self) -> Shape:
        return parse_problem(self.content)

    def with_random_options(self) -> tuple[Shape, Key]:
        if not self.random_distractors:
            return self.shape, self.key
        options = shuffled([self.idiom, *self.random_distractors], seed=self.content["text"])
        return Cloze(self.content["text"], tuple((o,) for o in options)), options.index(self.idiom)

    def without_options(self) -> tuple[Shape, Key]:
        return Cloze(self.content["text"]), [[self.idiom, *self.also_accepted]]


class Preview(models.Model):
    """An import that its teacher is still looking over."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    title = models.CharField(max_length=200)
    skipped = models.JSONField(default=list)
    # Kept after saving, so that a second click on Save leads to the same set.
    saved_as = models.ForeignKey(ProblemSet, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title


class PreviewItem(models.Model):
    """The fields of an `importing.Draft`, which need not be a whole problem yet."""

    preview = models.ForeignKey(Preview, models.CASCADE, related_name="items")
    draft_fields = models.JSONField()
    is_left_out = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.draft_fields["where"]


class Question(models.Model):
    """A problem exactly as it was shown, without its key. It never changes."""

    digest = models.CharField(primary_key=True, max_length=32)
    content = models.JSONField()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, shape: Shape) -> "Question":
        content = shape.to_json()
        return cls(hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32], content)

    @cached_property
    def shape(self) -> Shape:
        return parse_problem(self.content)


class Prediction(models.Model):
    """What one version of a model made of a question. It never changes."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="predictions", db_index=False)
    model_version = models.CharField(max_length=60)
    choice: Choice = models.JSONField()  # type: ignore[assignment]
    # The fields of `recommender.interface.Prediction`.
    details = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("question", "model_version", name="one_prediction_per_model")]

    def __str__(self) -> str:
        return f"{self.model_version}: {self.choice}"


class ContentVersion(models.Model):
    """The digest of the bundled content that the database holds."""

    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.digest


def shuffled(items: list, seed: str) -> list:
    """The same order each time, so that a problem stays one question with one stored prediction."""
    return random.Random(seed).sample(items, len(items))


def chosen_idioms(shape: Shape, choice: Choice | Key) -> list[str]:
    """The idioms that a choice or a key names."""
    if not isinstance(choice, int):
        return [blank if isinstance(blank, str) else blank[0] for blank in choice]
    if isinstance(shape, Cloze):
        return list(shape.options[choice])
    return [shape.sentences[index].idiom for index in shape.choices[choice]]
