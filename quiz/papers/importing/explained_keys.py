"""What an explanation says of the key."""

import re

from django.utils.translation import gettext as _

from quiz.problems.labels import LETTERS

from .drafts import Draft, excerpt

_CONCLUSION = re.compile(
    r"(?:故|所以|因此|综上|本题|应该?|答案)[，,]?(?:本题|此题)?(?:正确)?(?:答案)?应?(?:选择?|为|是)\s*[：:]?\s*([A-J])(?![A-Za-z、])"
    r"|^选([A-J])(?![A-Za-z、])|^([A-J])(?:。|$)"
)
_CONCLUDED_WORD = re.compile(r"(?<!不)(?:应该?|故|所以|因此)(?:选用?|填入?|用)\s*[“「]?(\w{2,12})")
_ON_ONE_OPTION = re.compile(r"(?<![A-Za-z、])([A-J])(?![A-Za-z]|、[A-J])([^A-J]*)")
_CALLED_WRONG = re.compile("有误|错误|不当|不恰当|不正确|误用|用错|望文生义|不合语境|不符合")
_CALLED_RIGHT = re.compile("(?<!不)(?:正确|恰当|符合语境)")
_CHOOSES = r"[，,]?(?:本题|此题)?(?:正确)?(?:答案)?应?(?:选择?|为|是)[：:]?\s*[A-J]项?[。.．]?"
# The fixed formulas of question banks, which open or close an explanation.
_STATED = re.compile(
    r"^选[A-J](?![A-Za-z、，,]|\s*[或和的])"
    rf"|(?<![^。；，,;\s])(?:故{_CHOOSES}(?m:$)|(?:所以|因此){_CHOOSES}$)"
)
# Explanations often correct an idiom. These words correct a key, add one, or disown the whole list.
_CORRECTION = re.compile(
    r"勘误[：:】]|原答案|(?<![A-J])答案(?:有误|印错|应?(?:更正|订正|改))|(?:更正|订正|改)[为成选：:]\s*[A-J](?![A-Za-z项])"
    r"|[更订]正[：:][^。\n]{0,9}题|[A-J]项?也(?:可以?|算?对|[给得]分)(?!\w)|上一?[期周课次]\w{0,6}答案"
    r"|[\d一二三四五六七八九十]题(?:的?答案)?，?(?:[打印写抄弄]错|有误|错了|应该?[为是改]|改)"
)


def correction(text: str) -> str:
    """A warning for the teacher, if a note among the answers has second thoughts about them."""
    if not (found := _CORRECTION.search(text)):
        return ""
    before = re.split(r"[。\s]", text[max(0, found.start() - 12) : found.start()])[-1]
    note = before + text[found.start() :].partition("\n")[0]
    return _("A note may change the key: “%(note)s”.") % {"note": excerpt(note)}


def states_key(explanation: str) -> bool:
    """Whether it gives the key in so many words, as 故选B。 does, and draws no other conclusion."""
    letters = {"".join(found) for found in _CONCLUSION.findall(explanation)}
    return len(letters) == 1 and bool(_STATED.search(explanation))


def conclusion(draft: Draft) -> int | None:
    found = _CONCLUSION.findall(draft.explanation)
    index = LETTERS.index("".join(found[-1])) if found else _concluded_word(draft)
    return index if index is not None and draft.form.key_fits(index) else None


def _concluded_word(draft: Draft) -> int | None:
    """In a cloze it may name the word instead of its letter: 应选“雪中送炭”。, or gloss that word alone."""
    options = draft.content.get("options", []) if "text" in draft.content else []
    words = [word for word in _CONCLUDED_WORD.findall(draft.explanation) if word in options]
    named = [option for option in options if isinstance(option, str) and option in draft.explanation]
    if (
        not words
        and len(named) == 1
        and not re.search("语境|文意|句意|此处|这里|排除|不[符合]", draft.explanation)
    ):
        words = re.findall(
            rf"^“?({re.escape(named[0])})”?[：:，\s]*(?:比喻|形容|指|意思)[^。；]*。?$", draft.explanation
        )
    return options.index(words[-1]) if words else None


def singled_out(draft: Draft) -> int | None:
    """The one option that an explanation calls wrong or right, whichever is asked for."""
    wants_wrong = draft.content.get("ask") == "wrong" or _CALLED_WRONG.search(
        draft.content.get("question", "")
    )
    chosen = {
        LETTERS.index(letter)
        for letter, said in _ON_ONE_OPTION.findall(draft.explanation)
        if (_CALLED_WRONG.search(said) if wants_wrong else _CALLED_RIGHT.search(said))
    }
    return min(chosen) if len(chosen) == 1 and draft.form.key_fits(min(chosen)) else None
