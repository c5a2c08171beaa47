"""What a browser needs to put the site on a home screen."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

# As --paper in static/css/base.css.
PAPER = "#f8f4ea"


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    # The character lies within the circle that every launcher keeps, so one picture serves both purposes.
    icons = [
        {
            "src": static(f"icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    fields = {
        "name": _("Chengyu"),
        "short_name": _("Chengyu"),
        "description": _("Chinese idioms, ten minutes a day"),
        "lang": get_language(),
        "start_url": reverse("practice:home"),
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")
