"""Mending the packaged dictionary's text.

It once had the GBK bytes of `：` (A3 BA) and `“` (A1 B0) cut out, even where they straddled two characters.
"""

import re

MISSING = "无"
# `。后` is A1 A3 BA F3, so it was left as A1 F3, which is `◇`. These symbols all arose so.
_STRAYS = "◇↓∥≤§∝→◆ˇ∶×『¤∪‖♀∮」♂±∑∽≮￠‰￡☆●↑∧≌∠〓°№≈∞∨⊥"
# These did too, but elsewhere ■ is a character that could not be typed, and ～ is the idiom.
_STRAYS_IN_CONTEXT = re.compile("■(?=[一-鿿])|～(?=信|子卢)")

_NUMBER = "[〇○０零一二三四五六七八九十百千0-9]+"
_PLACE = rf"(?:第*{_NUMBER}[回折出]|第{_NUMBER}[卷章幕场部节本则篇集]|卷[第之]?{_NUMBER}|卷[上中下])"
_WORK = rf"《[^》]*》(?:[（(][^）)]*[）)])?{_PLACE}*"
_CITATION = re.compile(
    rf"(?P<author>[^《‘]{{0,24}}){_WORK}(?:(?:[^，。《]{{0,5}}引[^，。《]{{0,9}}|[·、]?){_WORK})*"
)
_VERSE_FORM = re.compile(rf"[诗词曲](?:之{_NUMBER})?")
_MENTION = re.compile(
    "(?:^|[。；，：])[^。；，：]{0,3}?(?:[亦也又本写省今原]作|[俗故世又]称|参见|(?<!普)[同通见])"
)
_NEXT_MENTION = re.compile("[、或][^。；]+")
_SENTENCE_OPENING = re.compile("比喻|形容|[原后现泛多也]?指")


def _lost_pair(symbol: str) -> str:
    return "。" + bytes([0xBA, symbol.encode("gbk")[1]]).decode("gbk")


_MARKS = str.maketrans({s: _lost_pair(s) for s in _STRAYS} | {"╞": "·", ",": "，", "!": "！", ";": "；"})


def mend_definition(text: str, idiom: str) -> str:
    text = _restore_colons(_mend_symbols(text).replace("★", _lost_pair("★")), idiom)
    *quoted, rest = text.split("”")
    mended = ""
    for part in quoted:
        mended += _quote_mention(part, idiom, follows_mention=mended.endswith("”"))
    return mended + rest


def mend_quotation(text: str, idiom: str) -> str:
    if text == MISSING:
        return ""
    *quoted, rest = _mend_speech(_mend_symbols(text)).replace("～", idiom).split("”")
    return "".join(map(_quote_passage, quoted)) + rest


def mend_example(text: str, idiom: str) -> str:
    if text == MISSING:
        return ""
    # Quotes round the idiom alone are the only ones whose start can be known.
    text = re.sub("(?<![，、])～”|(”)", lambda m: "" if m[1] else "“～”", _mend_speech(_mend_symbols(text)))
    return text.replace("～", idiom).replace("★", "——")


def _mend_symbols(text: str) -> str:
    text = _STRAYS_IN_CONTEXT.sub(lambda stray: _lost_pair(stray[0]), text.strip().translate(_MARKS))
    return text.lstrip("?").replace("?", "？")


def _mend_speech(text: str) -> str:
    return re.sub("(?<=[曰云道说])‘", "：‘", text)


def _restore_colons(text: str, idiom: str) -> str:
    """`恶厌恶；痛痛恨。…` opens with glosses of the idiom's own words."""
    first, stop, rest = text.partition("。")
    clauses = first.split("；")
    terms = [_leading_term(clause, idiom) for clause in clauses]
    if not rest or "：" in first or not terms[0]:
        return text
    if not (all(terms) if len(terms) > 1 else _is_lone_gloss(first, terms[0], idiom, rest)):
        return text
    glosses = (f"{term}：{clause[len(term) :]}" for term, clause in zip(terms, clauses, strict=True))
    # Further glosses, each a sentence, explain later parts of the idiom.
    later = idiom.partition(terms[-1])[2]
    if len(terms) == 1 and _leading_term(rest, idiom) == _leading_term(rest, later):
        rest = _restore_colons(rest, idiom)
    return "；".join(glosses) + stop + rest


def _leading_term(clause: str, idiom: str) -> str:
    """The part of the idiom, or the list of parts, that a clause starts with and goes on to explain."""
    length = 0
    while length < len(clause) - 1 and clause[: length + 1] in idiom:
        length += 1
    term, rest = clause[:length], clause[length:]
    if term and rest[0] == "、" and (more := _leading_term(rest[1:], idiom)):
        return f"{term}、{more}"
    return term if rest[:1].isalpha() and term != idiom else ""


def _is_lone_gloss(sentence: str, term: str, idiom: str, rest: str) -> bool:
    """Tell a gloss from a paraphrase that happens to start with one of the idiom's characters."""
    gloss = sentence[len(term) :]
    if re.match("[通同].{1,2}”", gloss):
        return True
    if set(gloss) & (set(idiom) - set(term)):
        return False
    return len(term) > 1 or len(gloss) <= 2 or not _SENTENCE_OPENING.match(rest)


def _quote_mention(part: str, idiom: str, follows_mention: bool) -> str:
    """Quote the word that ends `part`; where its start is unclear, leave it unquoted."""
    if follows_mention and _NEXT_MENTION.fullmatch(part):
        return f"{part[0]}“{part[1:]}”"
    sentence = max(part.rfind("。"), part.rfind("；"), 0)
    if (lead := _MENTION.search(part, sentence)) and lead.end() < len(part):
        return f"{part[: lead.end()]}“{part[lead.end() :]}”"
    return f"“{part}”" if part and part in idiom else part


def _quote_passage(part: str) -> str:
    """`唐·杜甫《春望》诗国破山河在。` is a citation followed by a passage."""
    citation = _CITATION.match(part)
    if not citation:
        return _quote_mention(part, "", follows_mention=False)
    end = citation.end()
    # Classics are cited without an author, and a passage from one may start with 诗 or 曲.
    if citation["author"] and (form := _VERSE_FORM.match(part, end)):
        end = form.end()
    passage = part[end:].lstrip("，。 ")
    return f"{part[:end]}：“{passage}”" if passage else part
