"""Which idioms pupils missed. The notebook counts the same questions, by the same `Form.outcomes`."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from quiz.classes.models import Attempt, AttemptQuerySet, Item, Response
from quiz.idioms.models import Idiom
from quiz.idioms.queries import entries_for
from quiz.problems.keys import NO_CHOICE


def left_out(
    attempt: Attempt, items: Iterable[Item], responses: Iterable[Response], now: datetime
) -> list[Item]:
    """The questions of a finished exam that have no answer. Practice keeps their keys hidden."""
    if not attempt.assignment.is_exam or attempt.is_replaced or attempt.is_running(now):
        return []
    answered = {response.item_id for response in responses}
    return [item for item in items if item.pk not in answered]


def missed_idioms(attempts: AttemptQuerySet, now: datetime) -> list[tuple[Idiom | str, int]]:
    """With how often, from the most missed. Spellings of one idiom count together."""
    items = Item.objects.filter(assignment__in=attempts.values("assignment")).select_related("question")
    papers: dict[int, dict[int, Item]] = {}
    for item in items:
        papers.setdefault(item.assignment_id, {})[item.pk] = item
    mistakes: Counter[tuple[Item, str]] = Counter()
    for attempt in (
        attempts.select_related("assignment", "allowance").prefetch_related("responses").order_by("-pk")
    ):
        paper, responses = papers[attempt.assignment_id], attempt.responses.all()
        mistakes.update((paper[r.item_id], json.dumps(r.choice)) for r in responses if not r.correct)
        mistakes.update(
            (item, json.dumps(NO_CHOICE)) for item in left_out(attempt, paper.values(), responses, now)
        )
    texts: Counter[str] = Counter()
    for (item, choice), count in mistakes.items():
        outcomes = item.question.form.outcomes(item.key, json.loads(choice))
        texts.update({idiom: count for idiom, is_right in outcomes.items() if not is_right})
    entries = entries_for(texts)
    return Counter[Idiom | str](entries.get(text, text) for text in texts.elements()).most_common()
