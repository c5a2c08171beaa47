"""How a class did on one assignment. The number of queries does not depend on the class's size."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from quiz.classes.figures import Bar, discrimination, distribution
from quiz.classes.models import Assignment, Attempt, Item, Member, Response
from quiz.problems.keys import Choice
from quiz.problems.labels import letter


@dataclass
class Paper:
    """One pupil's answers, by the item's id."""

    member: Member
    attempt: Attempt | None
    is_finished: bool
    responses: dict[int, Response]

    @cached_property
    def score(self) -> int:
        return sum(response.correct for response in self.responses.values())

    def has_right(self, item: Item) -> bool:
        return item.pk in self.responses and self.responses[item.pk].correct


@dataclass
class Pick:
    """An option or a typed answer, and who gave it."""

    label: str
    text: str
    correct: bool
    is_system: bool
    members: list[Member] = field(default_factory=list)
    # One of the typed answers, by which the teacher can accept it.
    response: Response | None = None


@dataclass
class ItemReport:
    item: Item
    # Who has finished, or has answered this question in practice. An answer left out is wrong.
    papers: list[Paper]

    @property
    def share(self) -> float | None:
        return statistics.fmean(paper.has_right(self.item) for paper in self.papers) if self.papers else None

    @cached_property
    def discrimination(self) -> float | None:
        finished = [paper for paper in self.papers if paper.is_finished]
        return discrimination([p.has_right(self.item) for p in finished], [p.score for p in finished])

    @property
    def unanswered(self) -> list[Member]:
        return [paper.member for paper in self.papers if self.item.pk not in paper.responses]

    @cached_property
    def picks(self) -> list[Pick]:
        """The options in order, or the typed answers from the commonest."""
        shape = self.item.question.shape
        picks = {str(index): self._pick(index, index == self.item.key) for index in range(shape.choice_count)}
        for paper in self.papers:
            if response := paper.responses.get(self.item.pk):
                pick = picks.setdefault(str(response.choice), self._pick(response.choice, response.correct))
                pick.members.append(paper.member)
                if not shape.choice_count and any(response.choice):
                    pick.response = response
        return sorted(picks.values(), key=lambda pick: 0 if shape.choice_count else -len(pick.members))

    def _pick(self, choice: Choice, correct: bool) -> Pick:
        return Pick(
            label=letter(choice) if isinstance(choice, int) else "",
            text=self.item.question.form.choice_text(choice).strip(),
            correct=correct,
            is_system=self.item.prediction is not None and self.item.prediction.choice == choice,
        )


@dataclass
class Report:
    assignment: Assignment
    items: list[Item]
    papers: list[Paper]

    @cached_property
    def scores(self) -> list[int]:
        return [paper.score for paper in self.papers if paper.is_finished]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @cached_property
    def system_answers(self) -> int:
        return sum(item.prediction_id is not None for item in self.items)

    @cached_property
    def system_score(self) -> int | None:
        """None until the system has answered every question."""
        if self.system_answers < len(self.items):
            return None
        return sum(bool(item.system_correct) for item in self.items)

    @cached_property
    def compared(self) -> list[Item]:
        """The system stays out of the comparison on the questions that it has no way to answer."""
        return [item for item in self.items if not (item.prediction and item.prediction.abstains)]

    @cached_property
    def leads(self) -> dict[int, int]:
        """By the id of each member who has finished, their score less the system's."""
        if self.system_score is None or not self.compared:
            return {}
        finished = [paper for paper in self.papers if paper.is_finished]
        return {p.member.pk: sum(map(p.has_right, self.compared)) - self.system_score for p in finished}

    @property
    def winners(self) -> set[int]:
        return {member for member, lead in self.leads.items() if lead > 0}

    @property
    def ahead_of_system(self) -> int:
        return len(self.winners)

    @property
    def level_with_system(self) -> int:
        return sum(lead == 0 for lead in self.leads.values())

    @property
    def model_versions(self) -> list[str]:
        return sorted({item.prediction.model_version for item in self.items if item.prediction})

    @property
    def distribution(self) -> list[Bar]:
        same_scale = len(self.compared) == len(self.items)
        return distribution(self.scores, len(self.items), self.system_score if same_scale else None)

    @cached_property
    def item_reports(self) -> list[ItemReport]:
        return [self.on(item) for item in self.items]

    def on(self, item: Item) -> ItemReport:
        is_final = not self.assignment.is_exam
        counted = [p for p in self.papers if p.is_finished or (is_final and item.pk in p.responses)]
        return ItemReport(item, counted)


def assignment_report(assignment: Assignment, now: datetime) -> Report:
    attempts = {attempt.pupil_id: attempt for attempt in assignment.attempts.defer("layout")}
    responses: dict[int, dict[int, Response]] = defaultdict(dict)
    for response in Response.objects.filter(attempt__assignment=assignment).defer("noted_key", "answered_at"):
        responses[response.attempt_id][response.item_id] = response
    papers = [
        Paper(member, attempt, not attempt.is_running(now), responses[attempt.pk])
        if (attempt := attempts.get(member.pupil_id))
        else Paper(member, None, False, {})
        for member in assignment.classroom.members.select_related("pupil")
    ]
    return Report(assignment, list(assignment.items.select_related("question", "prediction")), papers)
