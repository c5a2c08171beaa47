"""The instruction of a question: where it stands and what it asks."""

import re
from typing import Literal

from .marked import Marked
from .numbering import HEADING

_OPENING = (
    r"(?:请你?|试)?(?:依次|分别)?(?:下列|下面|以下|填入|填在|填到|选填|选出|选择|[在将把对][下上]"
    r"|在文|在?横线|在?[画划]横?线|在?括号|在?缺?空[格白缺处]|文中|文段|上[文面述]|语段|句中|这[句段]话|□+[中内处里]"
    r"|(?:根据|结合)(?:语境|文意|上下文)|第.{1,3}[段句处])"
)
_SURE_OPENING = r"依次填入|填入[画划]?横?线|填入文中"
_SUBJECT = re.compile(
    r"成语|熟语|俗语|词语|词组|短语|四字|□|线|括号|空[格白缺处]|加点|句|[一两][项组]|填入|下列"
)
_TASK = re.compile(
    r"恰当|正确|准确|合适|适当|适合|贴切|妥|不当|得当|得体|误|错|[一两][项组句]|填|成语|符合|相同"
)
_CLOSING = (
    r"[一两][项组句处](?:词|词语|成语)?是|(?:[一两][项组句个]|的是|(?:成语|词语|选项)是|何者[^，。\n]{0,12}|哪一?[^，。\n]{0,24}"
    r"|(?:填|写出)[^，。\n]{0,12}(?:成语|词语)|填空|应填入?|[填写]在[^，。\n]{0,10}[上里内中处])"
    r"(?=[\n（(：:。.．？?_①【\[]|$)"
)
_POINTS = r"[（(][^（）()\n]{0,10}\d\s*分[^（）()\n]{0,10}[）)]"
_ANSWER_BOX = r"[（(【\[][\s_]*(?:[A-J][\s_]*)?[）)】\]]"
_HOW_TO_ANSWER = r"[（(][只请]?填\w{2,4}[）)]"
_ANSWER_LINE = rf"_+(?=[。.]?(?:\n|$|{_HOW_TO_ANSWER}))"
_AFTER_STEM = (
    rf"(?:[\n：:。.．？?]{{0,4}}(?:{_POINTS}|{_ANSWER_BOX}|{_ANSWER_LINE}|{_HOW_TO_ANSWER}))*[：:。.．？?]*"
)
_STEM_FIRST = re.compile(
    rf"(?P<stem>(?:[^\n。！_①-⑩]|。(?=最[恰合贴])|(?<=.)[①-⑩](?=[段处句~～①-⑩两三四])){{2,90}}?(?:{_CLOSING})){_AFTER_STEM}"
)
_STEM_LATER = re.compile(
    rf"(?:(?<=[\n。！？”」）)…；.!?])(?={_OPENING})|(?={_SURE_OPENING}))"
    rf"(?P<stem>[^\n。！？_]{{2,70}}?(?:{_CLOSING})){_AFTER_STEM}"
)
# The first of an instruction's two sentences: 小组讨论了甲、乙两处应填的成语。
_STATES_TASK = re.compile(r"[^\n。_□（(]{0,30}填入?[^\n。_□（(]{0,6}[成词]语[^\n。_□（(]{0,20}。")
# A note in brackets on where a question comes from, or what kind it is.
_NOTE = r"[（(【\[〔][^（）()【】〔〕\n]{{0,12}}(?:{})[^（）()【】〔〕\n]{{0,30}}[）)】\]〕]"
_CATALOGUE = (
    "[中高国省联月统会]考|期[中末]|模拟|[一二三]模|小升初|单选|原创|改编|新(?:情境|考[法向]|课标)|素养"
    r"|(?:[真例]|选择|多选|填空|判断|易错|常考|[基重]点|基础|提高|拓展)题"
)
_TAG = re.compile(
    rf"\s*(?:{_POINTS}|[★☆]+|"
    + _NOTE.format(rf"(?:19|20)\d\d|{_CATALOGUE}")
    + r"|【(?:变式|典例|即学即练|针对训练|练|成语|题[目干文]|[问试]题)[^【】\n]{0,8}】|(?:题[目干]|问题)[：:]"
    r"|(?:单项?选择?题|选择题|填空题)(?:[\s：:]+|(?=[（(])))"
)
_KEY_IN_BOX = re.compile(r"[（(【\[][\s_]*([A-J])[\s_]*[）)】\]]")
_LAST_BOX = re.compile(rf"(?:{_ANSWER_BOX}|{_POINTS})\s*$")
_PASSAGE_INTRO = re.compile(
    r"请?(?:(?:认真|仔细)?阅读|(?:根据|读)(?=[^\n。：:]{2,12}(?:回答|完成)[^\n。：:]{0,12}题))"
    r"(?:下面|下列|以下|下文|短文|文段|材料|语段)[^\n。：:]{0,50}[。：:]?"
)

_LAST_TAGS = re.compile(
    r"[ \t]*[\[【](?:单选|多选|填空|判断)题[\]】][ \t]*\*?"
    rf"|(?<=[。！？）)]) *{_NOTE.format(_CATALOGUE)}(?=\s*$)|\n\s*(?:【选项】|选项[：:])\s*$"
)
# Lines left for the pupil's answer, such as 答：①____ ②____
_ANSWER_SPACE = re.compile(rf"(?m)^(?:答[：:])?(?:[ \t_①-⑩\d甲乙丙丁A-D：:。.，；、（）()]|{_POINTS})+$")

ABOUT_IDIOMS = re.compile(r"成语|熟语|俗语|四字词|(?i:idiom)")
ABOUT_USE = re.compile(r"使用|运用|用得|用法|用的|用错|误用|用词|恰当|不当|得当|妥当|贴切|得体|(?i:\buse)")
ABOUT_FILLING = re.compile(r"填|横线|空格|空缺|空白|(?i:blank)")
WANTS_SEVERAL_ANSWERS = re.compile(r"的两[项句]|多选|多项选择|不定项")
ASKS_TRUE_OR_FALSE = re.compile(r"判断题|判断.*(?:是否|正误|对错)|[打画划].?[√×]")
LAST_VERDICT = re.compile(r"[（(]\s*([√×✓✗对错])?\s*[）)]\s*$")
ASKS_TO_COMPLETE = re.compile(r"补全|补充完整|补充.{0,4}[成词]语|补写成语|填写完整|填字|[填写补].{0,8}的字")
ASKS_BY_MEANING = re.compile(
    r"(?:根据|依据|按照?|看|读).{0,6}(?:意思|释义|解释|词义|含义|提示|描述)[^。]{0,12}[写填猜选][^。]{0,10}[成词]语|猜成语"
    r"|[画划]线.{0,6}换[成为的].{0,6}成语|用.{0,6}成语来?(?:替换|代替).{0,6}[画划]横?线"
)
HAS_MANY_ANSWERS = re.compile(
    r"照样子|仿写|接龙|[分归]类|造句|写一段|写出?[两三四五几\d]个|写出?.{0,3}(?:含有|带有|描写|表示).{0,12}的成语"
)
DESCRIBES_AN_IDIOM = re.compile(
    r"^[\s①(1)（）]*(?:形容|比喻|原指|泛指|指(?![着导挥出甲])|最\w{1,8}\s*——)"
    r"|的成语[是有：:]|可以?用.{0,4}成语|[近反同]义(?:词|成语)|意思相[近反同]"
)
ASKS_A_FACT = re.compile(
    r"”(?:中|一词|这个成语)?.{0,8}(?:主人公|出自|出处|意思是|意思：|读作|作者|比喻|形容|指的?是|道理|含义|造句)"
    r"|^解释"
)
_OWN_WORDS = re.compile(
    r"下列|以下|下面(?:的|哪|各|四)|哪一?[个项句组位]|何者|[成词]语[^，。]{0,8}[是为有]|的是[\s_（）()：:。]*$|意思|[近反]义"
    r"|告诉我们|主人公|出自|典故|^[\s“”_（）()]*(?:形容|比喻)|”(?:常?用来)?(?:形容|比喻|指|中|与|和)|用来(?:形容|比喻)"
)
_EXERCISE = re.compile(
    r"(?:请你?|试|先)?(?:[在把将从用给为]|根据|依据|结合|联系|按|选|补|填|写|看|读|判断|照样子|成语|猜)"
    r"[^。：:\n_]{0,40}?"
    r"(?:填空|完整|[成词]语|[填写][在入到][^。：:\n_]{0,12}|的字|[√×].?|正误|对错|是否\w{2}|[近反同]义词)(?:[，,][^。：:\n_]{0,24})?"
    rf"(?:{_POINTS})?(?:[。：:.]|(?=\n)|$)(?:{_POINTS}|{_HOW_TO_ANSWER})*"
    r"|(?P<english>(?i:choose|select|fill in|complete))[a-zA-Z ,]{4,60}[:：.]"
)
# Questions that quote idioms but test something else.
_OTHER_TOPIC = re.compile(
    r"读音|注音|字音|字形|别字|书写|语病|标点|修辞|断句|解释|解说|释义|意思相|意义|含义|结构|词性|感情色彩"
    r"|出自|出处|典故|替换|衔接|补写|默写|翻译|补全|补充完整|排序|造句|赏析|表达效果|理解|分析"
    r"|说法|表述|有关|相关|关于|对应|哲[理学]|原理|人物|主人公|来源|[近反]义|褒义|贬义|用法相"
)
_OUR_TOPIC = re.compile("填[入上写在].*[成词]语|再选.{0,3}填空")
_WRONG = re.compile(
    r"不(?:太|够|很|完全)?(?:恰当|正确|准确|妥|当|得当|得体|贴切|合|符合|对|适|确切)"
    r"|不(?:能|可以?|宜|应该?)[填用选]|有误|错|误用|欠妥|失当|有问题|(?i:wrong|incorrect)"
)
_NOT_WRONG = re.compile(r"(?:没有|无|不存在)(?:使?用|运用)?(?:错误?|不恰?当|不妥|误用?|问题)")
_RIGHT = re.compile(r"恰当|正确|准确|妥|得当|得体|贴切|合适|适当|确切|符合|无误|没有错|(?i:correct)")


def take_stem(body: Marked, has_options: bool = True) -> tuple[str, Marked, list[str]]:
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
        stem = match["stem"]
        if _STATES_TASK.fullmatch(before.text.strip()):
            stem, before = before.text.strip() + stem, Marked()
        rest = Marked.join([before.strip(), after.strip()], "\n").strip()
        rest = rest if has_options else rest.sub(_ANSWER_SPACE, "").strip()
        return stem, rest, _KEY_IN_BOX.findall(match[0])
    last = _LAST_BOX.search(body.text, max(0, len(body) - 40))
    if has_options and last and re.search(r"_|[（(]\s+[）)]|\S {4,}\S", body.text[: last.start()]):
        return "", body[: last.start()].strip(), _KEY_IN_BOX.findall(last[0])
    return "", body, []


def without_passage_intro(body: Marked) -> Marked:
    body = body[_after_tags(body.text) :].strip()
    intro = _PASSAGE_INTRO.match(body.text)
    if not intro or ABOUT_FILLING.search(intro[0]) or ABOUT_USE.search(intro[0]):
        return body
    return body[_after_tags(body.text, intro.end()) :].strip()


def introduces_passage(text: str) -> bool:
    return bool(_PASSAGE_INTRO.match(text[_after_tags(text) :].lstrip()))


def is_stem_or_exercise(text: str) -> bool:
    return looks_like_stem(text) or sets_exercise(text)


def opens_with_tag(text: str) -> bool:
    return bool(_after_tags(text))


def without_last_tags(body: Marked) -> Marked:
    return body.sub(_LAST_TAGS, "")


def asks_to_write_in(instruction: str) -> bool:
    asks = re.search("填|写出?.{0,6}[成词]语", instruction) or ASKS_BY_MEANING.search(instruction)
    return bool(asks) and not re.search("改|换|判断", instruction)


def looks_like_stem(text: str) -> bool:
    """Whether a line opens with an instruction, perhaps after a source or points in brackets."""
    text = "".join(text[_after_tags(text) :][:150].split())
    if re.match(r"依次填入|下列各?[句组项]|请在文中", text) or introduces_passage(text):
        return True
    match = _STEM_FIRST.match(text)
    in_explanation = match and re.search("本题|此题|考查|解答|故|所以|因此|^[A-J【]", match["stem"])
    return _is_instruction(match) and not in_explanation


def take_exercise_instruction(body: Marked) -> tuple[str, Marked]:
    """Split off an opening such as 根据意思写成语： or 选词填空。"""
    match = _EXERCISE.match(body.text)
    if not match or not (match["english"] or re.search("[填写补选猜]|判断|换[成为]|替换", match[0])):
        return "", body
    return match[0], body[match.end() :].strip()


def sets_exercise(text: str) -> bool:
    """Whether a text is only an instruction for the sentences under it."""
    instruction, rest = take_exercise_instruction(Marked.of(without_section_number(text)))
    return bool(instruction) and not rest


def without_section_number(heading: str) -> str:
    match = HEADING.match(heading.strip())
    return heading.strip()[match.end() if match else 0 :].strip()


def asks_in_own_words(text: str) -> bool:
    """Whether a text is a question about idioms, as against a sentence that needs one."""
    return bool(_OWN_WORDS.search(re.split("[。\n](?=[^（(_])", text.strip())[-1]))


def asks_about_use(stem: str) -> bool:
    only_finds = re.search("[使运]用了", stem) and what_is_asked(stem) != "wrong"
    if (
        only_finds
        or is_about_something_else(stem)
        or re.search("(?:没有?|未)[使运]?用成语|替换|填|除.*外", stem)
    ):
        return False
    names_sentences = re.search("句|文[中段]|语段|加点|[画划]线", stem) and re.search("[成熟词]语", stem)
    return bool(
        ABOUT_USE.search(stem) or (names_sentences and re.search("[语词](?:全都|都)?[不有]?[正误错]", stem))
    )


def is_about_something_else(stem: str) -> bool:
    return bool(_OTHER_TOPIC.search(stem)) and not _OUR_TOPIC.search(stem)


def what_is_asked(stem: str) -> Literal["correct", "wrong"] | None:
    stem = _NOT_WRONG.sub("正确", stem)
    if _WRONG.search(stem):
        return "wrong"
    return "correct" if _RIGHT.search(stem) else None


def _after_tags(text: str, start: int = 0) -> int:
    while tag := _TAG.match(text, start):
        start = tag.end()
    return start


def _is_instruction(match: re.Match[str] | None) -> bool:
    """Prose also ends a clause with 的是; an instruction names words or sentences and sets a task."""
    return bool(match and _SUBJECT.search(match["stem"]) and _TASK.search(match["stem"]))
