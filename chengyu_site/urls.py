from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView

from chengyu_site.health import healthz
from chengyu_site.installing import manifest
from quiz.accounts.views.own_account import switch_language

urlpatterns = [
    path("", include("quiz.practice.urls")),
    path("account/", include("quiz.accounts.urls")),
    path("idioms/", include("quiz.idioms.urls")),
    path("write/", include("quiz.writing.urls")),
    path("sets/", include("quiz.sets.urls")),
    path("classes/", include("quiz.classes.urls")),
    path("live/", include("quiz.live.urls")),
    path("about/", TemplateView.as_view(template_name="about.html"), name="about"),
    path("manifest.webmanifest", manifest, name="manifest"),
    path("admin/", admin.site.urls),
    path("i18n/setlang/", switch_language, name="set_language"),
    path("healthz", healthz),
]

handler400 = "chengyu_site.error_pages.bad_request"
handler500 = "chengyu_site.error_pages.server_error"
