from django.contrib.auth.views import LogoutView
from django.urls import path

from quiz.accounts.views import entering, own_account

app_name = "accounts"
urlpatterns = [
    path("login/", entering.LoginView.as_view(), name="login"),
    path("guest/", entering.GuestHistoryView.as_view(), name="guest_history"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("register/", entering.RegisterView.as_view(), name="register"),
    path("", own_account.settings_page, name="settings"),
    path("password/", own_account.change_password, name="password"),
    path("download/", own_account.download, name="download"),
    path("delete/", own_account.delete, name="delete"),
]
