import gettext
import re
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.utils.translation import templatize

ROOT = Path(__file__).parents[2]
CATALOGUE = settings.LOCALE_PATHS[0] / "zh_Hans" / "LC_MESSAGES" / "django.po"


@pytest.mark.parametrize(
    ("language", "word"), [("zh-CN", "记分板"), ("zh-TW", "记分板"), ("de,en", "Scoreboard")]
)
def test_the_browser_chooses_the_language(client, db, language, word):
    assert f"<h1>{word}</h1>" in client.get("/scoreboard/", headers={"Accept-Language": language}).text


def test_the_switch_overrides_the_browser(client, db):
    client.post("/i18n/setlang/", {"language": "zh-hans"})
    assert "记分板" in client.get("/scoreboard/", headers={"Accept-Language": "en"}).text


def test_the_compiled_catalogue_holds_every_translation():
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for entry in polib.pofile(CATALOGUE):
        found = (
            compiled.pgettext(entry.msgctxt, entry.msgid) if entry.msgctxt else compiled.gettext(entry.msgid)
        )
        assert found == (entry.msgstr or entry.msgstr_plural.get(0)), entry.msgid


def test_every_message_in_a_template_is_in_the_catalogue():
    known = {entry.msgid for entry in polib.pofile(CATALOGUE)}
    source = "".join(templatize(path.read_text()) for path in (ROOT / "templates").rglob("*.html"))
    used = set(re.findall(r"\bn?gettext\(u'([^'\\]+)'", source))
    used |= set(re.findall(r'\b_\("([^"]+)"\)', source))
    assert len(used) > 100 and used - known == set()
