"""Labels stand above their fields, and need no colon. Django's would be an ASCII one in Chinese too."""

from typing import Any

from django.forms import BoundField
from django.forms.renderers import DjangoTemplates


class _Field(BoundField):
    def label_tag(
        self, contents: Any = None, attrs: Any = None, label_suffix: Any = None, tag: Any = None
    ) -> Any:
        return super().label_tag(contents, attrs, "", tag)


class Renderer(DjangoTemplates):
    bound_field_class = _Field
