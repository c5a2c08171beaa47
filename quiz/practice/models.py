from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from quiz.idioms.models import Idiom, Level, MisuseKind, OriginKind
from quiz.problems.models import Prediction, Problem, Question


class Mode(models.TextChoices):
    RANDOM = "random", _("Cloze")
    CONFUSABLE = "confusable", _("Cloze with confusable options")
    PASSAGE = "passage", _("Several blanks")
    TYPED = "typed", _("Write the idiom in")
    COHERENCE = "coherence", _("Coherence")
    COMBINATION = "combination", _("Three of six sentences")


class Source(models.TextChoices):
    BANK = "bank", _("All idioms")
    LIST = "list", _("My list")
    REVIEW = "review", _("Review")


class Round(models.Model):
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="rounds")
    mode = models.CharField(max_length=12, choices=Mode)
    source = models.CharField(max_length=12, choices=Source, default=Source.BANK)
    # No level means that it follows how the learner is doing.
    level = models.PositiveSmallIntegerField(choices=Level, null=True, blank=True)
    origin_kind = models.CharField(max_length=12, choices=OriginKind, blank=True)
    started_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.get_source_display() if self.source == Source.REVIEW else self.get_mode_display())

    def get_absolute_url(self) -> str:
        return reverse("practice:round", args=[self.pk])


class Step(models.Model):
    """One question of a round, fixed with its key when the round starts."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveSmallIntegerField()
    mode = models.CharField(max_length=12, choices=Mode)
    problem = models.ForeignKey(Problem, models.SET_NULL, null=True, related_name="+")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    key = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("round", "number", name="one_step_per_number")]

    def __str__(self) -> str:
        return f"{self.round_id}/{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("practice:step", args=[self.round_id, self.number])


class Answer(models.Model):
    """What a learner and the system chose. It is never edited, and every score derives from it."""

    step = models.OneToOneField(Step, models.CASCADE, related_name="answer")
    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="answers")
    choice = models.JSONField()
    prediction = models.ForeignKey(Prediction, models.PROTECT, related_name="+", db_index=False)
    answered_at = models.DateTimeField()
    correct = models.BooleanField()
    system_correct = models.BooleanField()
    # The learner had not answered this problem before, in any mode. Only these answers are compared.
    is_first = models.BooleanField()

    # Copied when answering, so that a later edit of the problem moves no score.
    problem = models.ForeignKey(Problem, models.SET_NULL, null=True, related_name="+")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+", db_index=False)
    mode = models.CharField(max_length=12, choices=Mode)
    level = models.PositiveSmallIntegerField(choices=Level, null=True)
    misuse_kind = models.CharField(max_length=12, choices=MisuseKind, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "learner", "problem", condition=models.Q(is_first=True), name="one_first_attempt"
            )
        ]

    def __str__(self) -> str:
        return f"{self.learner_id}: {self.choice}"


class Tally(models.Model):
    """The sums of all first attempts at a question, kept so that no page has to read every answer."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="tally")
    mode = models.CharField(max_length=12, choices=Mode)
    answers = models.IntegerField(default=0)
    correct = models.IntegerField(default=0)
    system_correct = models.IntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.correct}/{self.answers}"


class Memory(models.Model):
    """A learner's record with one idiom. Once it has been missed, it is in the mistake notebook."""

    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="memories", db_index=False
    )
    idiom = models.ForeignKey(Idiom, models.CASCADE, related_name="+")
    hits = models.PositiveIntegerField(default=0)
    misses = models.PositiveIntegerField(default=0)
    in_list = models.BooleanField(default=False)
    # An fsrs card, with two of its fields repeated for queries.
    card = models.JSONField(null=True)
    due = models.DateTimeField(null=True)
    stability = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("learner", "idiom", name="one_memory_per_idiom")]

    def __str__(self) -> str:
        return str(self.idiom)


class Report(models.Model):
    """A learner's word that a question is faulty."""

    class Reason(models.TextChoices):
        KEY = "key", _("The key is wrong")
        AMBIGUOUS = "ambiguous", _("Another answer also fits")
        TEXT = "text", _("A mistake in the text or the pinyin")
        OTHER = "other", _("Something else")

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reports")
    problem = models.ForeignKey(Problem, models.SET_NULL, null=True, related_name="+")
    question = models.ForeignKey(Question, models.PROTECT, related_name="+")
    reason = models.CharField(_("What is wrong?"), max_length=12, choices=Reason, default=Reason.AMBIGUOUS)
    comment = models.CharField(_("Comment"), max_length=500, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    is_resolved = models.BooleanField(_("resolved"), default=False)

    class Meta:
        verbose_name = _("question report")
        verbose_name_plural = _("question reports")
        constraints = [models.UniqueConstraint("learner", "question", name="one_report_per_question")]

    def __str__(self) -> str:
        return str(self.get_reason_display())
