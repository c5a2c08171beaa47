import csv

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from quiz.accounts.access import Request, UserRequest, current_user, user_or_new_guest
from quiz.accounts.models import User
from quiz.idioms.display import in_reader_script
from quiz.idioms.models import Idiom
from quiz.practice.models import Memory
from quiz.practice.review import due_memories, missed_memories

PAGE_SIZE = 30
ANKI_HEADER = "#separator:tab\n#html:false\n#columns:Front\tBack\tTags\n#tags column:3\n"


def _memories(learner: User, listed: bool) -> QuerySet[Memory]:
    memories = learner.memories.filter(in_list=True) if listed else missed_memories(learner)
    return memories.select_related("idiom").order_by("due", "pk")


def notebook(request: Request, listed: bool = False) -> HttpResponse:
    """The idioms that the learner has missed, or those that they have put in their list."""
    learner, now = current_user(request), timezone.now()
    memories = _memories(learner, listed) if learner else Memory.objects.none()
    context = {
        "listed": listed,
        "page": Paginator(memories, PAGE_SIZE).get_page(request.GET.get("page")),
        "due": due_memories(learner, now).count() if learner else 0,
        "now": now,
    }
    return render(request, "practice/notebook.html", context)


@login_required
def anki_export(request: UserRequest, listed: bool = False) -> HttpResponse:
    response = HttpResponse(ANKI_HEADER, content_type="text/plain; charset=utf-8")
    response["Content-Disposition"] = 'attachment; filename="chengyu-anki.txt"'
    writer = csv.writer(response, delimiter="\t", lineterminator="\n")
    for memory in _memories(request.user, listed):
        idiom = memory.idiom
        back = " — ".join(filter(None, [idiom.pinyin, in_reader_script(idiom.definition), idiom.english]))
        writer.writerow([in_reader_script(idiom.text), back, "chengyu"])
    return response


@require_POST
def set_listed(request: Request, idiom_id: int) -> HttpResponse:
    idiom = get_object_or_404(Idiom, pk=idiom_id)
    in_list = request.POST.get("listed") == "1"
    learner = user_or_new_guest(request)
    memory, _ = learner.memories.update_or_create(idiom=idiom, defaults={"in_list": in_list})
    if not request.htmx:
        return redirect(idiom)
    return render(request, "practice/idiom_record.html", {"idiom": idiom, "memory": memory})
