from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.i18n import set_language

from quiz.accounts.access import Request, UserRequest, account_required, current_user, user_or_new_guest
from quiz.accounts.export import personal_data
from quiz.accounts.forms import DeletionForm, PreferencesForm
from quiz.accounts.languages import TRADITIONAL, in_script
from quiz.accounts.rates import PASSWORD_CHECKS_PER_USER


def settings_page(request: Request) -> HttpResponse:
    if request.method == "POST":
        user = PreferencesForm(request.POST, instance=user_or_new_guest(request)).save()
        response = in_script(redirect("accounts:settings"), user.traditional)
        messages.success(request, _("Your settings are saved."))
        return response
    initial = {"traditional": True} if get_language() == TRADITIONAL else {}
    form = PreferencesForm(instance=current_user(request), initial=initial)
    return render(request, "accounts/settings.html", {"form": form})


def switch_language(request: Request) -> HttpResponse:
    """Django's switch. Where the reader names a script, their setting follows it."""
    if "script" in request.POST and (user := current_user(request)):
        user.traditional = request.POST.get("language") == TRADITIONAL
        user.save(update_fields=["traditional"])
    return set_language(request)


@account_required
def change_password(request: UserRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_bound:
        PASSWORD_CHECKS_PER_USER.count(request.user.pk)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed."))
        return redirect("accounts:settings")
    return render(request, "accounts/password.html", {"form": form})


@login_required
def download(request: UserRequest) -> HttpResponse:
    return JsonResponse(
        personal_data(request.user),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="chengyu-answers.json"'},
    )


@login_required
def delete(request: UserRequest) -> HttpResponse:
    form = DeletionForm(request.user, request.POST or None)
    if form.is_bound:
        PASSWORD_CHECKS_PER_USER.count(request.user.pk)
    if form.is_valid():
        request.user.delete()
        logout(request)
        messages.success(request, _("Your account and your answers are deleted."))
        return redirect("practice:home")
    return render(request, "accounts/delete.html", {"form": form})
