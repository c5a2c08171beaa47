import csv

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from quiz.accounts.access import Request, UserRequest, current_user, user_or_new_guest
from quiz.accounts.models import User
from quiz.idioms.display import in_reader_script
from quiz.idioms.models import Idiom
from quiz.idioms.templatetags.chinese import hanzi
from quiz.practice.forms import PasteForm
from quiz.practice.models import Memory
from quiz.practice.pasting import add_to_list, read_pasted
from quiz.practice.review import due_memories, missed_memories
from quiz.practice.views.study_lists import deck_response

PAGE_SIZE = 30
ANKI_HEADER = "#separator:tab\n#html:false\n#columns:Front\tBack\tTags\n#tags column:3\n"


def _memories(learner: User, listed: bool) -> QuerySet[Memory]:
    memories = learner.memories.filter(in_list=True) if listed else missed_memories(learner)
    return memories.select_related("idiom").order_by("due", "pk")


def notebook(request: Request, listed: bool = False) -> HttpResponse:
    """The idioms that the learner has missed, or those that they have put in their list."""
    return _page(request, listed, PasteForm())


def _page(request: Request, listed: bool, form: PasteForm) -> HttpResponse:
    learner, now = current_user(request), timezone.now()
    memories = _memories(learner, listed) if learner else Memory.objects.none()
    context = {
        "listed": listed,
        "page": Paginator(memories, PAGE_SIZE).get_page(request.GET.get("page")),
        "due": due_memories(learner, now).count() if learner else 0,
        "now": now,
        "form": form,
    }
    return render(request, "practice/notebook.html", context)


def paste(request: Request) -> HttpResponse:
    if request.method != "POST":
        return redirect("practice:list")
    form = PasteForm(request.POST)
    if not form.is_valid():
        return _page(request, True, form)
    idioms, unknown = read_pasted(form.cleaned_data["text"])
    if not idioms:
        form.add_error("text", _("The dictionary has none of these. Check the spelling of each idiom."))
        return _page(request, True, form)
    added = add_to_list(user_or_new_guest(request), idioms)
    known = len(idioms) - added
    if added:
        message = ngettext(
            "Added %(count)d idiom to your list.", "Added %(count)d idioms to your list.", added
        )
        messages.success(request, message % {"count": added})
    if known:
        message = ngettext(
            "%(count)d was in your list already.", "%(count)d were in your list already.", known
        )
        messages.info(request, message % {"count": known})
    if not unknown:
        return redirect("practice:list")
    messages.warning(request, _("The words left in the box are not in the dictionary, and were not added."))
    return _page(request, True, PasteForm({"text": "\n".join(unknown)}))


@require_POST
@login_required
def empty_list(request: UserRequest) -> HttpResponse:
    request.user.memories.filter(in_list=True).update(in_list=False)
    return redirect("practice:list")


@login_required
def deck(request: UserRequest) -> HttpResponse:
    idioms = [memory.idiom for memory in _memories(request.user, listed=False)]
    return deck_response(request, "notebook", _("Mistake notebook"), idioms)


@login_required
def anki_export(request: UserRequest, listed: bool = False) -> HttpResponse:
    """As plain text, which other flashcard programs read too."""
    response = HttpResponse(ANKI_HEADER, content_type="text/plain; charset=utf-8")
    response["Content-Disposition"] = 'attachment; filename="chengyu-anki.txt"'
    writer = csv.writer(response, delimiter="\t", lineterminator="\n")
    for memory in _memories(request.user, listed):
        idiom = memory.idiom
        back = " — ".join(filter(None, [idiom.pinyin, in_reader_script(idiom.definition), idiom.english]))
        writer.writerow([hanzi(idiom), back, "chengyu"])
    return response


@require_POST
def set_listed(request: Request, idiom_id: int) -> HttpResponse:
    idiom = get_object_or_404(Idiom, pk=idiom_id)
    in_list = request.POST.get("listed") == "1"
    learner = user_or_new_guest(request)
    memory, _created = learner.memories.update_or_create(idiom=idiom, defaults={"in_list": in_list})
    if not request.htmx:
        return redirect(idiom)
    return render(request, "practice/idiom_record.html", {"idiom": idiom, "memory": memory})
