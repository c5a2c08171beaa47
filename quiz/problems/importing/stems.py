"""The instruction of a question: where it stands and what it asks."""

import re
from typing import Literal

from .marked import Marked
from .normalise import EDGE_GAP

_OPENING = (
    r"(?:请|试)?(?:依次|分别)?(?:下列|下面|以下|下边|填入|填在|填到|选填|选出|选择|选用|找出|指出|判断|在下|将下|把下|对下"
    r"|根据|结合|在文|在上|在横线|在[画划]|在括号|在空|文中|文段|上文|上面|上述|句中|语段|各句|加点|[画划]横?线|横线|填写|写出)"
)
_SUBJECT = r"成语|熟语|俗语|词语|词组|短语|四字|横线|[画划]线|括号|空格|空白|空缺|空处|加点|各句|句子|语句|一项|一组|填入"
_CLOSING = (
    r"一[项组句个]是?|的是|(?:成语|词语|选项)是|何者[^，。\n]{0,12}|[哪那]一?[^，。\n]{0,24}"
    r"|(?:填入|填上|填写|写出|填)[^，。\n]{0,12}(?:成语|词语)|填空|(?:填|写)在[^，。\n]{0,10}[上里内中处]"
)
_POINTS = r"[（(]\s*(?:本题|每空|每题|共)?[^（）()\n]{0,8}\d\s*分[^（）()\n]{0,10}[）)]"
_ANSWER_BOX = r"[（(【\[][\s_]*[A-J]?[\s_]*[）)】\]]"
_STEM = re.compile(
    rf"(?:^|(?<=[\n。！？”）)\s]))(?P<stem>[^\n。！？_①-⑩]{{0,12}}?(?={_OPENING})"
    rf"(?=[^\n。]{{0,50}}?(?:{_SUBJECT}))[^\n。！？]{{0,70}}?(?:{_CLOSING})(?:(?<=一[项组]是)|(?=[\s（(：:。.．？?_①【\[]|$))(?:的?是)?)"
    rf"(?:[\s：:。.．？?]{{0,12}}(?:{_POINTS}|{_ANSWER_BOX}|_+(?=[\s。.]*(?:\n|$))))*[ ：:。.．？?]*"
)
_TAG = re.compile(
    rf"\s*(?:{_POINTS}|[（(【\[][^（）()【】\n]{{0,6}}(?:(?:19|20)\d\d|[单多]选|选择题|填空题|原创|改编|真题)[^（）()【】\n]{{0,30}}[）)】\]])"
)
_GAP_IN_STEM = re.compile(r"^(?:下列|依次)[^\n。]{0,50}?(?:一\s?[项组句]\s?是|的\s?是)")
_KEY_IN_BOX = re.compile(r"[（(【\[][\s_]*([A-J])[\s_]*[）)】\]]")
_LAST_BOX = re.compile(rf"(?<=[。！？.．”])\s*(?:{_ANSWER_BOX}|{_POINTS})\s*$|\s*[（(]\s*[A-J]\s*[）)]\s*$")
_PASSAGE_INTRO = re.compile(
    r"请?(?:认真|仔细)?阅读(?:下面|下列|以下|下文|短文|文段|材料|语段)[^\n。：:]{0,50}[。：:]?"
)

ABOUT_IDIOMS = re.compile(r"成语|熟语|俗语|四字词|(?i:idiom)")
ABOUT_USE = re.compile(r"使用|运用|用得|用法|用的|用错|误用|用词|恰当|不当|得当|妥当|贴切|得体|(?i:\buse)")
ABOUT_FILLING = re.compile(r"填|横线|空格|空缺|空白|(?i:blank)")
# Questions that quote idioms but test something else.
OTHER_TOPIC = re.compile(
    r"读音|注音|字音|字形|错别字|别字|书写|语病|标点|修辞|断句|解释|解说|释义|意思相|意义|含义|结构|词性|感情色彩|出自|出处|典故"
    r"|替换|衔接|补写|默写|翻译|补全|补充完整|排序|造句|赏析|表达效果|理解|分析"
)
_WRONG = re.compile(
    r"不\s*(?:太|够|很|完全)?(?:恰当|正确|准确|妥|当|得当|得体|贴切|合|符合|对|适|确切)|有误|错|误用|欠妥|失当|有问题|(?i:wrong|incorrect)"
)
_NOT_WRONG = re.compile(r"(?:没有|无)(?:使用)?(?:错误?|不当|误)")
_RIGHT = re.compile(r"恰当|正确|准确|妥|得当|得体|贴切|合适|适当|确切|符合|无误|没有错|(?i:correct)")


def take_stem(body: Marked) -> tuple[str, Marked, list[str]]:
    """Split a body into its instruction, the rest, and a key written in the answer brackets."""
    body = without_passage_intro(body.strip())
    stem = box = ""
    body = body.sub(_GAP_IN_STEM, lambda match: Marked.of(match[0].replace(EDGE_GAP, "")))
    matches = [match for match in _STEM.finditer(body.text) if _is_instruction(match["stem"])]
    if matches:
        match = matches[0] if matches[0].start() == 0 else matches[-1]
        stem, box = match["stem"], match[0]
        body = Marked.join([body[: match.start()].strip(), body[match.end() :].strip()], "\n").strip()
    elif (last := _LAST_BOX.search(body.text, max(0, len(body) - 40))) and re.search(
        r"_|[（(]\s+[）)]|\S {3,}\S", body.text[: last.start()]
    ):
        body, box = body[: last.start()], last[0]
    return re.sub(r"\s", "", stem), body, _KEY_IN_BOX.findall(box)


def without_passage_intro(body: Marked) -> Marked:
    while tag := _TAG.match(body.text):
        body = body[tag.end() :].strip()
    intro = _PASSAGE_INTRO.match(body.text)
    if not intro or ABOUT_FILLING.search(intro[0]) or ABOUT_USE.search(intro[0]):
        return body
    body = body[intro.end() :]
    points = _TAG.match(body.text)
    return body[points.end() if points else 0 :].strip()


def introduces_passage(text: str) -> bool:
    return bool(_PASSAGE_INTRO.match(text))


def looks_like_stem(text: str) -> bool:
    """Whether a line opens with an instruction, perhaps after a source or points in brackets."""
    while tag := _TAG.match(text):
        text = text[tag.end() :]
    text = text.strip()
    match = _STEM.match(text[:150])
    return bool(
        match and _is_instruction(match["stem"]) and not re.search("本题|此题|考查|解答", match[0])
    ) or bool(re.match(r"依次填入|下列各?[句组项]|请在文中", text) or introduces_passage(text))


def what_is_asked(stem: str) -> Literal["correct", "wrong"] | None:
    if _WRONG.search(_NOT_WRONG.sub("", stem)):
        return "wrong"
    return "correct" if _RIGHT.search(stem) else None


def _is_instruction(stem: str) -> bool:
    """Prose also says 根据……句子……的是; an instruction judges, or asks to fill something in."""
    return bool(
        re.search(
            r"恰当|正确|准确|合适|适当|适合|贴切|妥|不当|得当|得体|误|错|一[项组]|填|成语|符合|相同", stem
        )
    )
