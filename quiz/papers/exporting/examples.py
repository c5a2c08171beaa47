"""One problem of each form, for the templates that teachers download. The sentences are model-written."""

from quiz.problems.forms.plain import Plain
from quiz.problems.forms.recall import COMPLETE, MEANING, Recall
from recommender.problems import Cloze, Coherence, Sentence

from .layout import KeyedProblem

TITLE = "成语练习（模板）"

_SENTENCES = (
    Sentence("为了核对一个年份，她不厌其烦地翻查了七本县志。", "不厌其烦"),
    Sentence("这场演出十分精彩，观众都觉得差强人意，掌声久久不息。", "差强人意"),
    Sentence("新开的面馆生意红火，每到中午便门可罗雀。", "门可罗雀"),
    Sentence("他把教室打扫得很干净，真是罄竹难书。", "罄竹难书"),
    Sentence("雨季还没到，村里就未雨绸缪，把排水沟清理了一遍。", "未雨绸缪"),
    Sentence("两位棋手旗鼓相当，下到天黑也没有分出胜负。", "旗鼓相当"),
)

EXAMPLES = [
    KeyedProblem(
        Cloze(
            "报告写到这里已经很完整，再加一段总结反而是____。",
            (("画蛇添足",), ("画龙点睛",), ("雪中送炭",), ("抛砖引玉",)),
        ),
        0,
        "“画蛇添足”比喻做了多余的事，反而不好。",
    ),
    KeyedProblem(
        Cloze(
            "学书法要____，想____是不可能的。",
            (
                ("急于求成", "一蹴而就"),
                ("持之以恒", "一蹴而就"),
                ("持之以恒", "循序渐进"),
                ("半途而废", "水到渠成"),
            ),
        ),
        1,
    ),
    KeyedProblem(Cloze("离比赛还有三天，队员们都在____地训练。"), [["争分夺秒", "夜以继日"]]),
    KeyedProblem(Coherence(_SENTENCES[:4], "correct"), 0),
    KeyedProblem(Coherence(_SENTENCES, "wrong", ((0, 1, 4), (0, 2, 5), (1, 2, 3), (3, 4, 5))), 2),
    KeyedProblem(Plain("下列成语书写正确的一项是", ("迫不急待", "再接再励", "川流不息", "一愁莫展")), 2),
    KeyedProblem(Recall("守株待____　对____弹琴", task=COMPLETE), [["兔"], ["牛"]]),
    KeyedProblem(Recall("比喻做事有始无终。____", task=MEANING), [["虎头蛇尾"]]),
]
