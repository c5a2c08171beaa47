"""Idioms as an Anki deck."""

import hashlib
import io
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

import genanki
from django.utils.html import escape
from django.utils.translation import gettext as _

from quiz.idioms.models import Idiom
from quiz.idioms.templatetags.chinese import bilingual, emphasising, hanzi

FIELDS = ("Idiom", "Pinyin", "Definition", "English", "Literal", "Example", "Translation", "Story", "Credit")
FRONT = '<h1 lang="zh">{{Idiom}}</h1>'
BACK = """{{FrontSide}}
<p class="pinyin">{{Pinyin}}</p>
<hr id="answer">
<p lang="zh">{{Definition}}</p>
<p>{{English}}</p>
{{#Literal}}<p class="aside">“{{Literal}}”</p>{{/Literal}}
{{#Example}}
<blockquote><p lang="zh">{{Example}}</p><p class="aside">{{Translation}}</p></blockquote>
{{/Example}}
<p class="aside">{{Story}}</p>
<p class="credit">{{Credit}}</p>"""
STYLE = """.card { max-width: 36em; margin: 1em auto; padding: 0 1em; font: 18px/1.6 system-ui, sans-serif; }
h1 { margin-bottom: 0; font: 2.4em "Songti SC", "Noto Serif CJK SC", SimSun, serif; }
h1, .pinyin { text-align: center; }
blockquote { margin: 1em 0; padding-left: .8em; border-left: 2px solid #8d8474; }
.tested { color: #ad3522; font-style: normal; }
.nightMode .tested { color: #f08b74; }
.aside { font-size: .9em; opacity: .75; }
.credit { font-size: 12px; opacity: .75; }"""
# Anki updates a note only while its type keeps this id and these fields.
NOTE_TYPE_ID = 1_718_203_946


def anki_package(slug: str, title: str, idioms: Iterable[Idiom], now: datetime) -> bytes:
    """A note is known by its idiom and dated `now`, so a second import updates it and keeps its schedule."""
    note_type = genanki.Model(
        NOTE_TYPE_ID,
        "Chengyu",
        fields=[{"name": name} for name in FIELDS],
        templates=[{"name": "Meaning", "qfmt": FRONT, "afmt": BACK}],
        css=STYLE,
    )
    deck_id = int(hashlib.sha256(f"chengyu {slug}".encode()).hexdigest()[:10], 16)
    deck = genanki.Deck(deck_id, f"Chengyu::{title}")
    for position, idiom in enumerate(idioms, 1):
        guid = genanki.guid_for("chengyu", idiom.text)
        deck.add_note(genanki.Note(note_type, _fields(idiom), tags=["chengyu"], guid=guid, due=position))
    return _zipped(genanki.Package(deck), now)


def _zipped(package: genanki.Package, now: datetime) -> bytes:
    """Not `write_to_file`, which leaves a copy of each deck in the temp folder."""
    file = io.BytesIO()
    with closing(sqlite3.connect(":memory:")) as database, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        package.write_to_db(database.cursor(), now.timestamp(), count(int(now.timestamp() * 1000)))
        database.commit()
        archive.writestr("collection.anki2", database.serialize())
        archive.writestr("media", "{}")
    return file.getvalue()


def _fields(idiom: Idiom) -> list[str]:
    """As HTML."""
    texts = [hanzi(idiom), idiom.pinyin, *map(hanzi, [idiom.definition, idiom.english, idiom.literal])]
    fields = [
        *map(escape, texts),
        emphasising(idiom.modern_example or idiom.right_sentence or idiom.example, idiom),
        escape(hanzi(idiom.modern_example_en if idiom.modern_example else "")),
        bilingual(idiom.story, idiom.story_en) if idiom.story else "",
        escape(_credit(idiom)),
    ]
    return fields


def _credit(idiom: Idiom) -> str:
    if not idiom.is_bundled:
        return _("This entry was added by the site’s staff.")
    is_old_example = idiom.example and not (idiom.modern_example or idiom.right_sentence)
    credits = {
        _("Chengyu (MIT licence). Its own meanings, examples and stories are model-written."): True,
        _("From chinese-xinhua."): not idiom.is_own_entry,
        _("Quotations are from chinese-xinhua."): idiom.is_own_entry and is_old_example,
        _("English adapted from CC-CEDICT (CC BY-SA 4.0)."): idiom.english and not idiom.has_own_english,
    }
    return " ".join(credit for credit, applies in credits.items() if applies)
