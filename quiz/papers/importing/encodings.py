"""Bytes as text."""

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from .limits import ImportRefused


def decoded(data: bytes) -> str:
    text = from_bytes(data, cp_isolation=["utf_8", "gb18030", "cp950", "utf_16"], threshold=1.0).best()
    if text is None or b"\0\0\0" in data.rstrip(b"\0"):
        raise ImportRefused(
            _(
                "This is not Word, Excel or text in UTF-8, UTF-16, GB18030 or Big5. "
                "Copy its text and paste it here."
            )
        )
    return str(text)
