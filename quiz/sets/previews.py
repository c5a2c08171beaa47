"""An import between reading and saving."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.idioms.queries import all_idiom_texts
from quiz.papers.importing import Doubt, Draft, Reading, Skipped, read_as
from quiz.prepared import insert
from quiz.problems.forms import draft_form
from quiz.problems.keys import plain_characters
from quiz.problems.models import Preview, PreviewItem, Problem, ProblemSet

from .changes import MAX_TITLE_LENGTH, add_problems, create_set, problem_of

KEPT_PREVIEWS = 20


def draft_in(item: PreviewItem) -> Draft:
    fields = item.draft_fields
    return Draft(**fields | {"reading_doubts": [Doubt(**doubt) for doubt in fields["reading_doubts"]]})


def store_draft(item: PreviewItem, draft: Draft) -> None:
    item.draft_fields = asdict(draft)
    item.save(update_fields=["draft_fields"])


def start_preview(owner: User, reading: Reading, title: str) -> Preview:
    repeats = _note_duplicates(owner, reading.drafts)
    skipped = [asdict(part) for part in reading.skipped]
    drafts = [asdict(draft) for draft in reading.drafts]
    with transaction.atomic():
        preview = Preview.objects.create(owner=owner, title=title[:MAX_TITLE_LENGTH], skipped=skipped)
        items = (
            PreviewItem(preview_id=preview.pk, draft_fields=fields, is_left_out=index in repeats)
            for index, fields in enumerate(drafts)
        )
        insert(PreviewItem, items)
        older = Preview.objects.filter(owner=owner).order_by("-pk").values_list("pk", flat=True)
        Preview.objects.filter(pk__in=list(older[KEPT_PREVIEWS:])).delete()
    return preview


def take_in(preview: Preview, index: int, form: str) -> int:
    """Make a skipped part the preview's last problem, once. Returns the id of its item."""
    fields = {name: value for name, value in preview.skipped[index].items() if name != "item"}
    draft = read_as(Skipped(**fields), form, all_idiom_texts())
    with transaction.atomic():
        preview = Preview.objects.select_for_update().get(pk=preview.pk)
        part = preview.skipped[index]
        if "item" not in part:
            part["item"] = preview.items.create(draft_fields=asdict(draft)).pk
            preview.save(update_fields=["skipped"])
    return part["item"]


@transaction.atomic
def save_preview(preview: Preview, title: str, into: ProblemSet | None = None) -> ProblemSet:
    """Save the whole problems that were not left out, as a new set or at the end of one."""
    preview = Preview.objects.select_for_update().get(pk=preview.pk)
    if preview.saved_as:
        return preview.saved_as
    drafts = map(draft_in, preview.items.filter(is_left_out=False))
    problems = [problem_of(draft) for draft in drafts if not draft.faults]
    if into:
        add_problems(into, problems)
    preview.saved_as, preview.skipped = into or create_set(preview.owner, title, problems), []
    preview.save()
    preview.items.all().delete()
    return preview.saved_as


def _note_duplicates(owner: User, drafts: list[Draft]) -> set[int]:
    """Add a doubt to each draft that the teacher already has. Returns the plain repeats within the file."""
    owned = Problem.objects.filter(problem_set__owner=owner).values_list("content", "problem_set__title")
    in_sets = {_wording(content): title for content, title in owned.iterator()}
    in_file: dict[str, Draft] = {}
    repeats = set()
    for index, draft in enumerate(drafts):
        wording = _wording(draft.content)
        first = in_file.setdefault(wording, draft)
        if first is not draft:
            message = _("It has the same wording as %(where)s.") % {"where": first.where}
            if first.content == draft.content and draft.answer in (first.answer, None):
                repeats.add(index)
        elif wording in in_sets:
            message = _("It is already in your set “%(title)s”.") % {"title": in_sets[wording]}
        else:
            continue
        draft.reading_doubts.append(Doubt("duplicate", message))
    return repeats


def _wording(content: dict[str, Any]) -> str:
    """The same for problems that differ only in punctuation, options or the order of sentences."""
    return "|".join(sorted(map(plain_characters, draft_form(content).texts)))
