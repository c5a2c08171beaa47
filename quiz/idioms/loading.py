"""Merging the packaged dictionary with our own entries, and storing the result."""

from collections.abc import Mapping
from typing import Any

from quiz.idioms.bundled import sync
from quiz.idioms.content import Confusables, IdiomContent, Misuse, OwnEntry, Story
from quiz.idioms.models import ConfusableGroup, Idiom, Variant
from quiz.idioms.packaged import packaged_entries, word_frequencies
from quiz.idioms.script import to_traditional
from quiz.idioms.search_keys import search_keys

Fields = dict[str, Any]


def idiom_records(content: IdiomContent) -> dict[str, Fields]:
    packaged, frequencies = packaged_entries(), word_frequencies()
    # Every field is named, so that what a release removes is cleared too.
    empty = {f.name: f.get_default() for f in Idiom._meta.fields if f.editable and not f.unique}
    records = {
        text: empty
        | {"traditional": to_traditional(text), "frequency": frequencies.get(text, 0)}
        | packaged.get(text, {})
        for text in packaged | content.entries
    }
    for text, record in records.items():
        if entry := content.entries.get(text):
            record |= _entry_fields(entry)
        if story := content.stories.get(text):
            record |= _story_fields(story)
        if misuse := content.misuses.get(text):
            record |= _misuse_fields(misuse)
        if example := content.examples.get(text):
            record |= {"modern_example": example.zh, "modern_example_en": example.en}
    return records


def store_idioms(records: Mapping[str, Fields], variants: Mapping[str, str]) -> None:
    sync(Idiom, "text", _with_search_keys(records))
    ids = dict(Idiom.objects.values_list("text", "id"))
    sync(Variant, "text", {text: {"idiom_id": ids[usual]} for text, usual in variants.items()})
    Variant.objects.filter(is_bundled=True, edited_fields=[]).exclude(text__in=variants).delete()


def store_confusables(groups: Mapping[str, Confusables]) -> None:
    records = {
        slug: {
            "idioms": f" {' '.join(group.members)} ",
            "shared": group.zh,
            "shared_en": group.en,
            "members": [{"idiom": idiom, **note.model_dump()} for idiom, note in group.members.items()],
        }
        for slug, group in groups.items()
    }
    sync(ConfusableGroup, "slug", records)
    ConfusableGroup.objects.exclude(slug__in=records).delete()


def _with_search_keys(records: Mapping[str, Fields]) -> dict[str, Fields]:
    """The keys follow what each row will hold, which is the admin's edit where there is one."""
    edits = {
        idiom.text: {field: getattr(idiom, field) for field in idiom.edited_fields}
        for idiom in Idiom.objects.exclude(edited_fields=[])
    }
    keyed = {}
    for text, record in records.items():
        held = record | edits.get(text, {})
        keyed[text] = record | search_keys(text, held.get("traditional", ""), held.get("pinyin", ""))
    return keyed


def _entry_fields(entry: OwnEntry) -> Fields:
    usage = {"usage": entry.usage.zh, "usage_en": entry.usage.en} if entry.usage else {}
    return entry.model_dump(mode="json", exclude={"usage"}) | usage


def _story_fields(story: Story) -> Fields:
    return {"origin_kind": story.kind, "story_source": story.source, "story": story.zh, "story_en": story.en}


def _misuse_fields(misuse: Misuse) -> Fields:
    return {
        "misuse_kind": misuse.kind,
        "right_sentence": misuse.right,
        "wrong_sentence": misuse.wrong,
        "misuse": misuse.zh,
        "misuse_en": misuse.en,
    }
