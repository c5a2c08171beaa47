import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from quiz.classes.limits import MAX_MINUTES, MAX_NAME_LENGTH
from quiz.problems.keys import Choice
from quiz.problems.models import ProblemCopy, ProblemSet

# Nothing that can be misread from a blackboard: no 0 and O, 1 and I, 2 and Z, 5 and S, or 8 and B.
CODE_ALPHABET = "ACDEFGHJKMNPQRTUVWXY34679"
CODE_LENGTH = 8


def new_join_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _position in range(CODE_LENGTH))


class Classroom(models.Model):
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="classrooms")
    name = models.CharField(_("Name of the class"), max_length=100)
    join_code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_join_code, editable=False)
    is_joinable = models.BooleanField(_("Pupils may join with the code"), default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("class")
        verbose_name_plural = _("classes")
        constraints = [models.UniqueConstraint("teacher", "name", name="one_class_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classes:classroom", args=[self.pk])

    @property
    def spaced_code(self) -> str:
        return f"{self.join_code[:4]} {self.join_code[4:]}"


class Member(models.Model):
    """A pupil's place in a class, under the name by which its teacher knows them."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="members", db_index=False)
    pupil = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH)

    class Meta:
        # The order of the roster, which is the order of the teacher's own lists.
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("classroom", "pupil", name="one_place_per_pupil"),
            models.UniqueConstraint("classroom", "name", name="one_pupil_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classes:pupil", args=[self.pk])


class FormerMember(models.Model):
    """A removed pupil, whom a roster brings back by their name."""

    # That of their `Member`, which is their place in the roster's order.
    id = models.BigIntegerField(primary_key=True)
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="former_members")
    pupil = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="former_memberships")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    def __str__(self) -> str:
        return self.name


class IssuedLogin(models.Model):
    """An account that a teacher made from a roster. Only that teacher may reset its password."""

    pupil = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="issued_login")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="issued_logins")
    # A digest of the form that made it, and its place there: sent twice, the form makes no second account.
    form_token = models.UUIDField()
    position = models.PositiveSmallIntegerField()
    # By which the page of its latest slip knows that the password still holds.
    slip_seal = models.CharField(max_length=64, blank=True)
    slip_made_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("form_token", "position", name="one_login_per_roster_line")]

    def __str__(self) -> str:
        return str(self.pupil_id)


class WrongCode(models.Model):
    """A recent try at a join code that opened no class."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    address = models.CharField(max_length=64)
    tried_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.address


class Mode(models.TextChoices):
    PRACTICE = "practice", _("Practice")
    EXAM = "exam", _("Examination")


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def sealed(self, now: datetime) -> "AssignmentQuerySet":
        """The exams whose results are not released."""
        exams = self.filter(mode=Mode.EXAM, released_at=None)
        return exams.filter(Q(releases_at_deadline=False) | Q(deadline__gt=now) | Q(held_until__gt=now))

    def locked(self, pk: int) -> "Assignment":
        """A fresh copy. All writes to an assignment and its attempts take turns on this one lock."""
        return self.select_for_update(no_key=True).get(pk=pk)


class Assignment(models.Model):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    # Where the items were copied from.
    problem_set = models.ForeignKey(ProblemSet, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(_("Title"), max_length=200)
    mode = models.CharField(_("Mode"), max_length=12, choices=Mode, default=Mode.PRACTICE)
    question_count = models.PositiveSmallIntegerField()
    # What its items are worth together.
    full_marks = models.PositiveIntegerField()
    time_zone = models.CharField(_("Time zone"), max_length=64)
    opens_at = models.DateTimeField(_("Opens"))
    deadline = models.DateTimeField(_("Deadline"), null=True, blank=True)
    minutes = models.PositiveSmallIntegerField(
        _("Time limit in minutes"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_MINUTES)],
    )
    shuffles = models.BooleanField(_("Shuffle the questions and their options"), default=True)
    releases_at_deadline = models.BooleanField(_("Release the results at the deadline"), default=True)
    # The latest deadline of any one pupil. The release at the deadline waits for it.
    held_until = models.DateTimeField(null=True, blank=True)
    # Set when the teacher releases the results by hand.
    released_at = models.DateTimeField(null=True, blank=True)
    form_token = models.UUIDField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        verbose_name = _("assignment")
        verbose_name_plural = _("assignments")
        constraints = [
            models.CheckConstraint(
                condition=~Q(mode=Mode.EXAM, deadline__isnull=True), name="an_exam_has_a_deadline"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("classes:assignment", args=[self.pk])

    @property
    def is_exam(self) -> bool:
        return self.mode == Mode.EXAM

    def is_overdue(self, now: datetime) -> bool:
        return self.deadline is not None and self.deadline <= now

    def closes_at(self, allowance: "Allowance | None" = None) -> datetime | None:
        """For the class, or for the pupil who has this allowance."""
        if self.deadline is None:
            return None
        closing = min(filter(None, [self.deadline + _extra_time(allowance), self.released_at]))
        return max(closing, allowance.deadline) if allowance and allowance.deadline else closing

    def is_open(self, now: datetime, allowance: "Allowance | None" = None) -> bool:
        closing = self.closes_at(allowance)
        return self.opens_at <= now and (closing is None or now < closing)

    def is_sealed(self, now: datetime) -> bool:
        """Whether keys, marks and the system's answers are still hidden from the pupils."""
        is_held = not self.releases_at_deadline or (self.held_until is not None and now < self.held_until)
        return self.is_exam and self.released_at is None and (is_held or not self.is_overdue(now))

    def end_of_attempt(self, started_at: datetime, allowance: "Allowance | None" = None) -> datetime | None:
        timer = (
            started_at + timedelta(minutes=self.minutes) + _extra_time(allowance) if self.minutes else None
        )
        return min(filter(None, [timer, self.closes_at(allowance)]), default=None)


class Allowance(models.Model):
    """What the teacher grants one pupil beyond the terms of an assignment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="allowances", db_index=False)
    pupil = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="allowances")
    # Added to the time limit and to the class's deadline alike.
    extra_minutes = models.PositiveSmallIntegerField(default=0)
    deadline = models.DateTimeField(null=True)
    # Until the pupil does so, their finished attempt counts.
    may_start_again = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("assignment", "pupil", name="one_allowance_per_pupil")]

    def __str__(self) -> str:
        return f"{self.assignment_id}: {self.pupil_id}"


def _extra_time(allowance: Allowance | None) -> timedelta:
    return timedelta(minutes=allowance.extra_minutes if allowance else 0)


class Item(ProblemCopy):
    """One question of an assignment, copied with its key when the assignment was set."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items", db_index=False)
    first_key = models.JSONField()
    # What each separately marked part is worth.
    weight = models.PositiveSmallIntegerField(default=1)
    # How many blanks are marked one by one. None where the question is right or wrong as a whole.
    blanks = models.PositiveSmallIntegerField(null=True)
    # The key for which the teacher last saved the explanation. Before that it explains the first key.
    explained_key = models.JSONField(null=True)
    # None until the system has answered, and where it has no way to.
    system_correct = models.BooleanField(null=True)
    system_blanks_correct = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("assignment", "number", name="one_item_per_number")]

    def __str__(self) -> str:
        return f"{self.assignment_id}/{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("classes:item", args=[self.assignment_id, self.number])

    @property
    def parts(self) -> int:
        return self.blanks or 1

    @property
    def worth(self) -> int:
        return self.weight * self.parts

    @property
    def system_points(self) -> int | None:
        if self.system_correct is None:
            return None
        return self.weight * (self.system_blanks_correct or self.system_correct)

    @property
    def is_explanation_outdated(self) -> bool:
        """Whether it argues for an answer that is no longer right."""
        explained = self.first_key if self.explained_key is None else self.explained_key
        if isinstance(explained, int):
            return explained != self.key
        return any(was[0] not in accepted for was, accepted in zip(explained, self.key, strict=True))

    def mark(self, choice: Choice) -> tuple[bool, int | None]:
        """Whether the choice is right and, where blanks are marked one by one, how many of them are."""
        marks = self.question.form.marks(self.key, choice)
        return all(marks), sum(marks) if self.blanks else None

    def mark_system(self) -> None:
        if self.prediction and not self.prediction.abstains:
            self.system_correct, self.system_blanks_correct = self.mark(self.prediction.choice)


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def counted(self) -> "AttemptQuerySet":
        """Each pupil's latest."""
        return self.filter(is_replaced=False)


class Attempt(models.Model):
    """A pupil's go at an assignment. It ends by the clock, so nothing has to close it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="attempts")
    pupil = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts")
    allowance = models.ForeignKey(Allowance, models.SET_NULL, null=True, related_name="+")
    # The paper as this pupil sees it: for each question, the item's number and its options' own indexes.
    layout = models.JSONField()
    started_at = models.DateTimeField()
    submitted_at = models.DateTimeField(null=True)
    # When its time ran out. Written down before any times change, so that it stays finished.
    timed_out_at = models.DateTimeField(null=True)
    # From its end until the teacher reopened it, the clock stood still.
    paused_for = models.DurationField(default=timedelta)
    is_replaced = models.BooleanField(default=False)
    # False while the pupil's mistake notebook lacks these answers, or has them under a corrected key.
    is_noted = models.BooleanField()
    # By the item's number, the key under which the notebook holds each question that was left out.
    noted_gaps = models.JSONField(default=dict)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "assignment", "pupil", condition=Q(is_replaced=False), name="one_counted_attempt_per_pupil"
            )
        ]

    def __str__(self) -> str:
        return f"{self.assignment_id}: {self.pupil_id}"

    @property
    def ends_at(self) -> datetime | None:
        clock_start = self.started_at + self.paused_for
        return self.timed_out_at or self.assignment.end_of_attempt(clock_start, self.allowance)

    def is_running(self, now: datetime) -> bool:
        end = self.ends_at
        return self.submitted_at is None and (end is None or now < end)

    def is_sealed(self, now: datetime) -> bool:
        """A pupil who sits an exam after its release sees no key until they have finished."""
        return self.assignment.is_sealed(now) or (self.assignment.is_exam and self.is_running(now))


class Response(models.Model):
    """What a pupil chose, by the item's own indexes. Regrading changes the mark and never the choice."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="responses", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="responses")
    choice = models.JSONField()
    answered_at = models.DateTimeField()
    correct = models.BooleanField()
    blanks_correct = models.PositiveSmallIntegerField(null=True)
    # The key under which the mistake notebook holds this answer.
    noted_key = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("attempt", "item", name="one_response_per_item")]

    def __str__(self) -> str:
        return f"{self.attempt_id}: {self.choice}"

    @property
    def parts_correct(self) -> int:
        return self.blanks_correct or int(self.correct)

    @property
    def points(self) -> int:
        return self.item.weight * self.parts_correct
