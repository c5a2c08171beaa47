import gettext
import re
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.utils.translation import templatize

from chengyu_site.management.commands.convert_messages import TARGET, traditional_catalogue

ROOT = Path(__file__).parents[2]
CATALOGUE = settings.LOCALE_PATHS[0] / "zh_Hans" / "LC_MESSAGES" / "django.po"


@pytest.mark.parametrize(
    ("language", "word"),
    [
        ("zh-CN", "记分板"),
        ("zh", "记分板"),
        ("zh-TW", "記分板"),
        ("zh-HK", "記分板"),
        ("de,en", "Scoreboard"),
    ],
)
def test_the_browser_chooses_the_language(client, db, language, word):
    assert f"<h1>{word}</h1>" in client.get("/scoreboard/", headers={"Accept-Language": language}).text


def test_the_switch_overrides_the_browser(client, db):
    client.post("/i18n/setlang/", {"language": "zh-hans"})
    assert "记分板" in client.get("/scoreboard/", headers={"Accept-Language": "en"}).text


def test_the_setting_and_the_switch_change_the_script_of_the_interface_together(client, db):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "zh-CN"
    assert "已儲存" in client.post("/account/", {"traditional": "on"}, follow=True).text
    del client.cookies[settings.LANGUAGE_COOKIE_NAME]
    assert "<h1>記分板</h1>" in client.get("/scoreboard/").text
    client.post("/i18n/setlang/", {"language": "zh-hans", "script": ""})
    assert "<h1>记分板</h1>" in client.get("/scoreboard/").text


def test_a_reader_in_taiwan_may_turn_traditional_characters_off(client, db):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "zh-TW"
    assert client.get("/account/").context["form"]["traditional"].value()
    client.post("/account/", {})
    assert "<h1>记分板</h1>" in client.get("/scoreboard/").text


def test_the_traditional_catalogue_follows_the_simplified_one():
    assert TARGET.read_text(encoding="utf-8") == traditional_catalogue(), "run manage.py convert_messages"


@pytest.mark.parametrize("catalogue", [CATALOGUE, TARGET])
def test_the_compiled_catalogue_holds_every_translation(catalogue):
    with catalogue.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for entry in polib.pofile(catalogue):
        found = (
            compiled.pgettext(entry.msgctxt, entry.msgid) if entry.msgctxt else compiled.gettext(entry.msgid)
        )
        assert found == (entry.msgstr or entry.msgstr_plural.get(0)), entry.msgid


def test_every_message_in_a_template_is_in_the_catalogue():
    known = {entry.msgid for entry in polib.pofile(CATALOGUE)}
    source = "".join(templatize(path.read_text()) for path in (ROOT / "templates").rglob("*.html"))
    used = set(re.findall(r"\bn?gettext\(u'([^'\\]+)'", source))
    # makemessages misses a call inside a Jinja expression, so these are read as they are written.
    jinja = "".join(path.read_text() for path in (ROOT / "templates" / "jinja").rglob("*.html"))
    used |= set(re.findall(r'\b_\("([^"]+)"\)', source + jinja))
    assert len(used) > 100 and used - known == set()


@pytest.mark.parametrize(
    ("browser", "chinese"),
    [("zh-TW,zh;q=0.9", "zh-hant"), ("en,zh-HK;q=0.5", "zh-hant"), ("zh-xx", "zh-hans"), ("en", "zh-hans")],
)
def test_the_way_back_from_english_leads_to_the_browsers_own_chinese(client, db, browser, chinese):
    client.post("/i18n/setlang/", {"language": "en"})
    assert f'value="{chinese}" lang="zh">中文' in client.get("/", headers={"Accept-Language": browser}).text


def test_traditional_characters_get_their_fonts_in_the_english_interface_too(client, db):
    assert 'class="traditional"' not in client.get("/").text
    assert (
        '<html lang="en" class="traditional">'
        in client.post("/account/", {"traditional": "on"}, follow=True).text
    )


def test_the_traditional_interface_has_none_of_the_mainlands_terms():
    assert not re.findall("天后|反饋|回車|郵箱|文本|當前", TARGET.read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", ["/", "/write/", "/account/login/", "/account/register/"])
def test_labels_end_without_a_colon(client, db, path):
    page = client.get(path, headers={"Accept-Language": "zh-CN"}).text
    assert "</label>" in page and ":</label>" not in page
