"""Doubts about results that are whole problems, but not what papers usually hold."""

import re
from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from .drafts import Doubt, Draft, excerpt
from .normalise import HAN

_STRAY_LABEL = re.compile(rf"(?<![A-Za-z、])[B-J][.．、，,）)](?=\s*[{HAN}“])|[（(][B-J][）)]")
_STRAY_NUMBER = re.compile(rf"(?:^|(?<=[\s。]))\d{{1,3}}[.．、](?=[{HAN}（(])")
_STRAY_ANSWER = re.compile(r"参考答案|答案\s*[：:】]|【解析】")
_INSTRUCTION = re.compile(r"[恰正][当确]的一[项组]|填入.{0,6}(?:横线|括号)|(?:横线|括号|空格).{0,6}填")
_NEEDS_PASSAGE = re.compile(r"(?:^|[在从对，列]|根据|结合|出自)(?:上?文中|[文语]段|[上本短]文)[^。\n]{0,40}$")
_QUESTION_IN_EXPLANATION = re.compile(r"(?:__|[（(]\s*[）)]).*\n?A[.．、].*\n?B[.．、]")


def unusual(draft: Draft) -> Iterator[Doubt]:
    content = draft.content
    texts = [content["text"]] if "text" in content else [s["text"] for s in content.get("sentences", [])]
    choices = [(piece.text, piece.idiom) for piece in draft.form.options] if not draft.faults else []
    options = [text for text, _idiom in choices]
    strays = [pattern.search(text) for text in texts + options for pattern in (_STRAY_NUMBER, _STRAY_ANSWER)]
    strays += [_STRAY_LABEL.search(text) for text in options + texts * (not options)]
    strays += [_INSTRUCTION.search(text) for text in texts]
    if stray := next(filter(None, strays), None):
        message = _("“%(text)s” may not belong here: it looks like a label or an instruction.")
        yield Doubt("stray_text", message % {"text": excerpt(stray.string[stray.start() :][:16])})
    is_completion = content.get("task") == "complete"
    if "text" in content and not is_completion and len(re.findall(r"[^\W_]", content["text"])) < 2:
        yield Doubt("little_text", _("There is hardly any text around the blank. Check that none was lost."))
    asked = content.get("question") or (content["text"] if "task" in content else "")
    if "passage" not in content and len(asked) < 50 and _NEEDS_PASSAGE.search(asked):
        yield Doubt("no_passage", _("It speaks of a passage, but none was found."))
    if _QUESTION_IN_EXPLANATION.search(draft.explanation):
        message = _("The explanation seems to hold another question. Check where it ends.")
        yield Doubt("long_explanation", message)
    if 0 < len(content.get("sentences", [])) < 4:
        message = _("Only %(count)d sentences were found. Check that none was lost.")
        yield Doubt("few_options", message % {"count": len(content["sentences"])})
    if len(set(choices)) < len(choices):
        yield Doubt("same_options", _("Two of the options are the same."))
    if "text" in content and options and max(map(len, options)) > 2 * min(map(len, options)) + 2:
        yield Doubt("long_option", _("One option is much longer than another. Check where it ends."))


def doubt_short_option_lists(drafts: list[Draft]) -> None:
    """Three options where the paper's other questions have four."""
    lettered = [d for d in drafts if "sentences" not in d.content and re.search(r"B[.．、：:）)]", d.source)]
    counts = Counter(len(draft.content.get("options", [])) for draft in lettered)
    for draft in lettered:
        count = len(draft.content.get("options", []))
        if 0 < count < 4 and counts[4] > counts[count]:
            message = _("Only %(count)d options were found. Check that none was lost.")
            draft.reading_doubts.append(Doubt("few_options", message % {"count": count}))
