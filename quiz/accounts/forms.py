from django.contrib.auth.forms import UserCreationForm

from quiz.accounts.models import User


class RegistrationForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
        fields = ("username",)
