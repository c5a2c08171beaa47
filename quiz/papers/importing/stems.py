"""The instruction of a question: where it stands and what it asks."""

import re
from typing import Literal

from .marked import Marked

_OPENING = (
    r"(?:请|试)?(?:依次|分别)?(?:下列|下面|以下|填入|填在|填到|选填|选出|选择|[在将把对][下上]"
    r"|在文|在?横线|在?[画划]横?线|在?括号|在?空[格白缺]|文中|文段|上[文面述]|语段|句中)"
)
_SURE_OPENING = r"依次填入|填入[画划]?横?线|填入文中"
_SUBJECT = re.compile(
    r"成语|熟语|俗语|词语|词组|短语|四字|线|括号|空[格白缺处]|加点|句|[一两][项组]|填入|下列"
)
_TASK = re.compile(
    r"恰当|正确|准确|合适|适当|适合|贴切|妥|不当|得当|得体|误|错|[一两][项组句]|填|成语|符合|相同"
)
_CLOSING = (
    r"[一两][项组句]是|(?:[一两][项组句个]|的是|(?:成语|词语|选项)是|何者[^，。\n]{0,12}|哪一?[^，。\n]{0,24}"
    r"|(?:填|写出)[^，。\n]{0,12}(?:成语|词语)|填空|应填入?|[填写]在[^，。\n]{0,10}[上里内中处])"
    r"(?=[\n（(：:。.．？?_①【\[]|$)"
)
_POINTS = r"[（(][^（）()\n]{0,10}\d\s*分[^（）()\n]{0,10}[）)]"
_ANSWER_BOX = r"[（(【\[][\s_]*(?:[A-J][\s_]*)?[）)】\]]"
_AFTER_STEM = rf"(?:[\n：:。.．？?]{{0,4}}(?:{_POINTS}|{_ANSWER_BOX}|_+(?=[。.]?(?:\n|$))))*[：:。.．？?]*"
_STEM_FIRST = re.compile(rf"(?P<stem>[^\n。！_①-⑩]{{2,90}}?(?:{_CLOSING})){_AFTER_STEM}")
_STEM_LATER = re.compile(
    rf"(?:(?<=[\n。！？”）)…；.!?])(?={_OPENING})|(?={_SURE_OPENING}))"
    rf"(?P<stem>[^\n。！？_]{{2,70}}?(?:{_CLOSING})){_AFTER_STEM}"
)
_TAG = re.compile(
    rf"\s*(?:{_POINTS}|[（(【\[][^（）()【】\n]{{0,6}}"
    r"(?:(?:19|20)\d\d|单选|选择题|填空题|原创|改编|真题)[^（）()【】\n]{0,30}[）)】\]])"
)
_KEY_IN_BOX = re.compile(r"[（(【\[][\s_]*([A-J])[\s_]*[）)】\]]")
_LAST_BOX = re.compile(rf"(?:{_ANSWER_BOX}|{_POINTS})\s*$")
_PASSAGE_INTRO = re.compile(
    r"请?(?:认真|仔细)?阅读(?:下面|下列|以下|下文|短文|文段|材料|语段)[^\n。：:]{0,50}[。：:]?"
)

ABOUT_IDIOMS = re.compile(r"成语|熟语|俗语|四字词|(?i:idiom)")
ABOUT_USE = re.compile(r"使用|运用|用得|用法|用的|用错|误用|用词|恰当|不当|得当|妥当|贴切|得体|(?i:\buse)")
ABOUT_FILLING = re.compile(r"填|横线|空格|空缺|空白|(?i:blank)")
WANTS_SEVERAL_ANSWERS = re.compile(r"的两[项句]|多选|不定项|是否(?:正确|恰当)|正误|对错")
# Questions that quote idioms but test something else.
_OTHER_TOPIC = re.compile(
    r"读音|注音|字音|字形|别字|书写|语病|标点|修辞|断句|解释|解说|释义|意思相|意义|含义|结构|词性|感情色彩"
    r"|出自|出处|典故|替换|衔接|补写|默写|翻译|补全|补充完整|排序|造句|赏析|表达效果|理解|分析"
)
_OUR_TOPIC = re.compile("填[入上写在].*[成词]语|成语.{0,4}[使运]用|[使运]用.{0,4}成语")
_WRONG = re.compile(
    r"不(?:太|够|很|完全)?(?:恰当|正确|准确|妥|当|得当|得体|贴切|合|符合|对|适|确切)"
    r"|有误|错|误用|欠妥|失当|有问题|(?i:wrong|incorrect)"
)
_NOT_WRONG = re.compile(r"(?:没有|无)(?:使用)?(?:错误?|不当|误)")
_RIGHT = re.compile(r"恰当|正确|准确|妥|得当|得体|贴切|合适|适当|确切|符合|无误|没有错|(?i:correct)")


def take_stem(body: Marked) -> tuple[str, Marked, list[str]]:
    """Split a body into its instruction, the rest, and a key written in the answer brackets."""
    body = without_passage_intro(body.strip())
    # Text from a PDF has spaces anywhere, so the search runs over the other characters.
    places = [
        index for index, character in enumerate(body.text) if character == "\n" or not character.isspace()
    ]
    compact = "".join(body.text[index] for index in places)
    later = [match for match in _STEM_LATER.finditer(compact) if _is_instruction(match)]
    match = _STEM_FIRST.match(compact)
    if not match or not _is_instruction(match) or (later and later[-1].start() >= match.end() > 40):
        match = later[-1] if later else None
    if match:
        before, after = body[: places[match.start()]], body[places[match.end() - 1] + 1 :]
        rest = Marked.join([before.strip(), after.strip()], "\n").strip()
        return match["stem"], rest, _KEY_IN_BOX.findall(match[0])
    last = _LAST_BOX.search(body.text, max(0, len(body) - 40))
    if last and re.search(r"_|[（(]\s+[）)]|\S {4,}\S", body.text[: last.start()]):
        return "", body[: last.start()].strip(), _KEY_IN_BOX.findall(last[0])
    return "", body, []


def without_passage_intro(body: Marked) -> Marked:
    body = body[_after_tags(body.text) :].strip()
    intro = _PASSAGE_INTRO.match(body.text)
    if not intro or ABOUT_FILLING.search(intro[0]) or ABOUT_USE.search(intro[0]):
        return body
    return body[_after_tags(body.text, intro.end()) :].strip()


def introduces_passage(text: str) -> bool:
    return bool(_PASSAGE_INTRO.match(text))


def looks_like_stem(text: str) -> bool:
    """Whether a line opens with an instruction, perhaps after a source or points in brackets."""
    text = "".join(text[_after_tags(text) :][:150].split())
    if re.match(r"依次填入|下列各?[句组项]|请在文中", text) or introduces_passage(text):
        return True
    match = _STEM_FIRST.match(text)
    in_explanation = match and re.search("本题|此题|考查|解答|故|所以|因此|^[A-J【]", match["stem"])
    return _is_instruction(match) and not in_explanation


def is_about_something_else(stem: str) -> bool:
    return bool(_OTHER_TOPIC.search(stem)) and not _OUR_TOPIC.search(stem)


def what_is_asked(stem: str) -> Literal["correct", "wrong"] | None:
    if _WRONG.search(_NOT_WRONG.sub("", stem)):
        return "wrong"
    return "correct" if _RIGHT.search(stem) else None


def _after_tags(text: str, start: int = 0) -> int:
    while tag := _TAG.match(text, start):
        start = tag.end()
    return start


def _is_instruction(match: re.Match[str] | None) -> bool:
    """Prose also ends a clause with 的是; an instruction names words or sentences and sets a task."""
    return bool(match and _SUBJECT.search(match["stem"]) and _TASK.search(match["stem"]))
