"""One problem as the lines of text that a teacher edits: its kind, text, options and key."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from quiz.papers.importing.blanks import even_out_blanks
from quiz.papers.importing.drafts import Draft, Idioms
from quiz.papers.importing.keys import key_text, set_key
from quiz.papers.importing.lettering import cut_at, next_letter, take_letter
from quiz.papers.importing.marked import Marked
from quiz.papers.importing.named_form import form_name
from quiz.papers.importing.normalise import clean_text
from quiz.papers.importing.options import option_words, sentence_numbers, take_options
from quiz.papers.importing.tested import find_tested
from quiz.problems.forms.recall import COMPLETE, MEANING
from quiz.problems.labels import CIRCLED, LETTERS
from recommender.problems import BLANK, MAX_OPTIONS, MAX_SENTENCES

_LABEL = re.compile(r"^(?:[A-J][.．、]|[①-⑩])\s*")
_MISSING_CHARACTER = re.compile(r"[□○]|[（(]\s*[）)]|(?<!_)_(?!_)")


def read_typed(typed: dict[str, str], idioms: Idioms, original: Draft | None = None) -> Draft:
    """The opposite of `as_typed`. Raises a ValidationError that names the faulty field, if there is one."""
    fields = {"passage": ""} | {name: clean_text(value).strip() for name, value in typed.items()}
    before = (
        {name: clean_text(value).strip() for name, value in as_typed(original).items()} if original else {}
    )
    is_unchanged = all(fields[name] == before.get(name) for name in ("kind", "passage", "text", "options"))
    content = original.content if original and is_unchanged else _content(fields, idioms)
    draft = Draft(original.where if original else "", content, explanation=fields["explanation"])
    _check_choices_differ(draft)
    if faults := draft.faults:
        raise ValidationError([fault.message for fault in faults])
    # Without the explanation, which may name a letter for any reason: only the Key field gives the key.
    keyed = Draft("", content)
    set_key(keyed, fields["key"])
    if fields["key"] and keyed.answer is None:
        raise ValidationError({"key": keyed.doubts[0].message})
    draft.answer = keyed.answer
    if original:
        draft.source = original.source
        draft.reading_doubts = original.key_doubts if draft.answer == original.answer else []
        draft.key_source = original.key_source if draft.answer == original.answer else gettext("Set by you")
    return draft


def _content(fields: dict[str, str], idioms: Idioms) -> dict[str, Any]:
    kind, text, options = fields["kind"], fields["text"], _options(fields["options"])
    if kind in (COMPLETE, MEANING) and options:
        raise ValidationError({"options": gettext("Pupils write the answer in, so leave this empty.")})
    if kind != "plain" and fields["passage"]:
        message = gettext("Only a plain question has a separate passage. Move this into Text, or delete it.")
        raise ValidationError({"passage": message})
    if len(options) == 1 or len(options) > MAX_OPTIONS or (kind == "plain" and not options):
        message = gettext("Write 2 to %(most)d options, each on a line of its own.")
        raise ValidationError({"options": message % {"most": MAX_OPTIONS}})
    if kind in ("plain", COMPLETE, MEANING):
        # Cleaning turned each ideographic space between words into two spaces, which a page shows as one.
        text, *options = (part.replace("  ", "　") for part in [text, *options])
    if kind == "plain":
        passage = {"passage": fields["passage"]} if fields["passage"] else {}
        return {"question": text, **passage, "options": options}
    if kind == COMPLETE:
        return {"text": _with_blanks(_MISSING_CHARACTER.sub(BLANK, text), fields["key"]), "task": kind}
    if kind == MEANING:
        text = re.sub(r"[（(]\s*[）)]|_{2,}", BLANK, text)
        return {
            "text": text if BLANK in text else "\n".join(line + BLANK for line in _lines(text)),
            "task": kind,
        }
    if kind == "cloze":
        return _cloze(text, options, idioms)
    return _coherence(_lines(text), options, idioms) | {"ask": kind}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _options(text: str) -> list[str]:
    """Each line is an option, with or without its letter, or several with theirs."""
    lines = list(map(Marked.of, _lines(text)))
    if len(lines) == 1 and (found := take_options(lines[0])) and not found[0] and found[1]:
        return [option.text for option in found[1]]
    options: list[Marked] = []
    for position, line in enumerate(lines[: MAX_OPTIONS + 1], 1):
        index, rest = take_letter(line)
        if index is not None and index != len(options):
            # The key is a letter, so relettering them would change it.
            message = gettext("Option %(found)s is out of turn. Letter the options A, B, C… or not at all.")
            raise ValidationError({"options": message % {"found": LETTERS[index]}})
        options += cut_at(rest, LETTERS[len(options) + 1 : next_letter(lines[position:])])
    return [option.text for option in options]


def _check_choices_differ(draft: Draft) -> None:
    content, seen = draft.content, dict[object, str]()
    is_combination = "sentences" in content and "options" in content
    for piece in draft.form.options:
        wording = frozenset(piece.text) if is_combination else ("".join(piece.text.split()), piece.idiom)
        if piece.text and (first := seen.setdefault(wording, piece.label)) != piece.label:
            message = gettext("%(first)s and %(second)s are the same.") % {
                "first": first,
                "second": piece.label,
            }
            raise ValidationError({"options" if "options" in content else "text": message})


def _with_blanks(text: str, key: str) -> str:
    """A long run of underscores is one blank, unless the key has a part for every ____ in it."""
    parts = len(re.findall("[①-⑩]", key) or re.findall(r"[^\s、，,；;]+", key))
    return even_out_blanks(text, parts or text.count(BLANK))


def _cloze(text: str, options: list[str], idioms: Idioms) -> dict[str, Any]:
    if not options:
        return {"text": even_out_blanks(text, None)}
    words = option_words(options, idioms, even_out_blanks(text, None).count(BLANK))
    return {
        "text": even_out_blanks(text, len(words[0])),
        "options": [w[0] if len(w) == 1 else w for w in words],
    }


def _coherence(lines: list[str], options: list[str], idioms: Idioms) -> dict[str, Any]:
    if not 2 <= len(lines) <= MAX_SENTENCES:
        message = gettext("Write 2 to %(most)d sentences, each on a line of its own.")
        raise ValidationError({"text": message % {"most": MAX_SENTENCES}})
    sentences = []
    for number, line in enumerate(lines, 1):
        tested = find_tested(Marked.of(_LABEL.sub("", line)), idioms)
        if len(tested.candidates) != 1:
            message = gettext("Sentence %(number)d: put 【】 around the one idiom that is tested.")
            raise ValidationError({"text": message % {"number": number}})
        sentences.append({"text": tested.text, "idiom": tested.candidates[0]})
    combinations = [sentence_numbers(option) for option in options]
    if not all(c and max(c) < len(lines) and len(set(c)) == len(c) for c in combinations):
        message = gettext("Each option lists different sentence numbers from 1 to %(last)d.")
        raise ValidationError({"options": message % {"last": len(lines)}})
    return {"sentences": sentences} | ({"options": combinations} if combinations else {})


def as_typed(draft: Draft) -> dict[str, str]:
    content, options = draft.content, draft.content.get("options", [])
    if "sentences" in content:
        labels = list(CIRCLED) if options else [f"{letter}．" for letter in LETTERS]
        text = "\n".join(map("".join, zip(labels, map(_bracketed, content["sentences"]), strict=False)))
        lines = ["".join(CIRCLED[index : index + 1] for index in option) for option in options]
    else:
        text = content["text" if "text" in content else "question"]
        lines = [
            option.replace("\n", " ") if isinstance(option, str) else "  ".join(option) for option in options
        ]
    return {
        "kind": form_name(content),
        "passage": content.get("passage", ""),
        "text": text,
        "options": "\n".join(f"{letter}．{line}" for letter, line in zip(LETTERS, lines, strict=False)),
        "key": key_text(draft.answer),
        "explanation": draft.explanation,
    }


def _bracketed(sentence: dict[str, str]) -> str:
    text, idiom = sentence["text"].replace("\n", ""), sentence["idiom"]
    return text.replace(idiom, f"【{idiom}】", 1) if idiom else text
