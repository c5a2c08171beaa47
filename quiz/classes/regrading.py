"""Correcting a key. Everyone is marked again, the system too, and no answer changes."""

import json

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from quiz.classes.limits import MAX_ACCEPTED
from quiz.classes.models import Assignment, Item
from quiz.problems.keys import Key, is_accepted, is_correct


@transaction.atomic
def correct_key(item: Item, key: Key) -> int:
    """Returns how many pupils' marks changed."""
    if isinstance(key, list) and any(len(accepted) > MAX_ACCEPTED for accepted in key):
        raise ValidationError(_("A blank accepts at most %(limit)d idioms.") % {"limit": MAX_ACCEPTED})
    assignment = Assignment.objects.locked(item.assignment_id)
    item.refresh_from_db()
    item.key = key
    item.system_correct = item.prediction.mark(key) if item.prediction else None
    item.save(update_fields=["key", "system_correct"])
    responses = list(item.responses.all())
    marks = {text: is_correct(key, json.loads(text)) for text in {json.dumps(r.choice) for r in responses}}
    changed = [r for r in responses if r.correct != marks[json.dumps(r.choice)]]
    for response in changed:
        response.correct = not response.correct
    item.responses.bulk_update(changed, ["correct"])
    assignment.attempts.filter(responses__item=item).update(is_noted=False)
    return len(changed)


@transaction.atomic
def accept_typed(item: Item, typed: list[str]) -> int:
    """Add to the key whatever it lacks of a typed answer."""
    Assignment.objects.locked(item.assignment_id)
    item.refresh_from_db()
    key = [
        accepted if not idiom or is_accepted(accepted, idiom) else [*accepted, idiom]
        for accepted, idiom in zip(item.key, typed, strict=True)
    ]
    return correct_key(item, key)
