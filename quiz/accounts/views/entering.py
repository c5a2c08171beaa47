from typing import Any

from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.views.generic import FormView

from quiz.accounts.access import current_user, log_in
from quiz.accounts.forms import RegistrationForm
from quiz.accounts.guests import merge_guest
from quiz.accounts.models import User
from quiz.accounts.rates import LOGINS_PER_ADDRESS, REGISTRATIONS_PER_ADDRESS


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        LOGINS_PER_ADDRESS.count(request.META["REMOTE_ADDR"])
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        visitor = current_user(self.request)
        if visitor and visitor.is_guest:
            merge_guest(visitor, form.get_user())
        return super().form_valid(form)


class RegisterView(auth_views.RedirectURLMixin, FormView):
    template_name = "accounts/register.html"
    next_page = "practice:home"

    def get_form(self, form_class: type | None = None) -> RegistrationForm:
        visitor = current_user(self.request)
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
        return super().form_valid(form)
