from typing import Any

from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.mixins import LoginRequiredMixin
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.generic import FormView, View

from quiz.accounts.access import UserRequest, current_user, log_in
from quiz.accounts.forms import RegistrationForm
from quiz.accounts.guests import delete_if_without_history, history_of, merge_guest
from quiz.accounts.models import User
from quiz.accounts.rates import LOGINS_PER_ADDRESS, REGISTRATIONS_PER_ADDRESS
from quiz.accounts.returning import without_guest

# In the session, from a login until the user says whether the guest was they.
EARLIER_GUEST = "earlier_guest"


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        LOGINS_PER_ADDRESS.count(request.META["REMOTE_ADDR"])
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        visitor = current_user(self.request)
        response = super().form_valid(form)
        if not (visitor and visitor.is_guest):
            return response
        if delete_if_without_history(visitor):
            return redirect(without_guest(response["Location"]))
        self.request.session[EARLIER_GUEST] = visitor.pk
        return redirect(reverse("accounts:guest_history", query={"next": response["Location"]}))


class GuestHistoryView(LoginRequiredMixin, auth_views.RedirectURLMixin, View):
    """On a school's computer, the guest who was here before a login is often someone else."""

    next_page = "practice:home"

    def get(self, request: UserRequest) -> HttpResponse:
        guest = User.objects.filter(pk=request.session.get(EARLIER_GUEST, 0), is_guest=True).first()
        if guest is None:
            request.session.pop(EARLIER_GUEST, None)
            return redirect(self.get_success_url())
        context = {"history": history_of(guest), "next": self.get_redirect_url()}
        return render(request, "accounts/guest_history.html", context)

    def post(self, request: UserRequest) -> HttpResponse:
        guest = User.objects.filter(pk=request.session.pop(EARLIER_GUEST, 0)).first()
        if guest and request.POST.get("mine") == "yes":
            merge_guest(guest, request.user)
            messages.success(request, _("The guest’s history is now in your account."))
        elif guest:
            return redirect(without_guest(self.get_success_url()))
        return redirect(self.get_success_url())


class RegisterView(auth_views.RedirectURLMixin, FormView):
    template_name = "accounts/register.html"
    next_page = "practice:home"

    def get_form(self, form_class: type | None = None) -> RegistrationForm:
        visitor = current_user(self.request)
        if "afresh" in self.request.POST:
            visitor = None
        # A fresh copy, because an invalid form still writes the typed name to its instance.
        guest = User.objects.filter(pk=visitor.pk, is_guest=True).first() if visitor else None
        return RegistrationForm(self.request.POST or None, instance=guest, initial={"username": ""})

    def form_valid(self, form: RegistrationForm) -> HttpResponse:
        REGISTRATIONS_PER_ADDRESS.count(self.request.META["REMOTE_ADDR"])
        form.instance.is_guest = False
        try:
            with transaction.atomic():
                user = form.save()
        except IntegrityError:
            # Someone took the name at the same moment, which a second look at the form tells.
            return self.form_invalid(self.get_form())
        log_in(self.request, user)
        page = self.get_success_url()
        return redirect(without_guest(page) if "afresh" in self.request.POST else page)
