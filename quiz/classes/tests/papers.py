"""One problem of each kind, and ways to sit them."""

from io import BytesIO

from django.urls import reverse
from openpyxl import load_workbook

from quiz.classes.models import Attempt
from recommender.problems import parse_problem

CLOZE = "这幅山水画本来已经很完整，他偏要在角上再添一只小船，真是____。"
SENTENCES = [
    {"text": "图书馆里的古籍浩如烟海，他一辈子也读不完。", "idiom": "浩如烟海"},
    {"text": "运动会那天，操场上的同学浩如烟海，十分热闹。", "idiom": "浩如烟海"},
    {"text": "这家小店生意冷清，每天都门庭若市，老板愁坏了。", "idiom": "门庭若市"},
    {"text": "他做事一向半途而废，所以每件事都完成得很出色。", "idiom": "半途而废"},
]
EXPLANATION = "多添的小船是多余的。"
PROBLEMS = [
    ({"text": CLOZE, "options": ["锦上添花", "画蛇添足", "雪中送炭", "画龙点睛"]}, 1),
    ({"sentences": SENTENCES, "ask": "correct"}, 0),
    ({"text": "练琴贵在坚持，才学了三个月就不练了，岂不是____？"}, [["半途而废"]]),
    (
        {
            "text": "只有____地练习基本功，上台时才能____。",
            "options": [["一曝十寒", "得心应手"], ["持之以恒", "手忙脚乱"], ["持之以恒", "得心应手"]],
        },
        2,
    ),
    ({"sentences": SENTENCES, "ask": "wrong", "options": [[0, 1], [0, 2], [2, 3]]}, 2),
]
IDIOMS = {idiom for content, _ in PROBLEMS for idiom in parse_problem(content).idioms}
RIGHT = {1: 1, 2: 0, 3: "半途而废", 4: 2, 5: 2}
WRONG = {1: 0, 2: 3, 3: "浅尝辄止", 4: 0, 5: 0}
PASSAGE = "学习不能____，而要____，基础打牢了，成绩自然____。"
PASSAGE_KEY = [["拔苗助长"], ["循序渐进"], ["水到渠成"]]


def url(name, *things):
    return reverse(f"classes:{name}", args=[getattr(thing, "pk", thing) for thing in things])


def answer(client, assignment, number, choice, **extra):
    """Answer the teacher's question `number` with the teacher's option `choice`, wherever they are shown."""
    layout = Attempt.objects.counted().get(assignment=assignment, pupil=client.user).layout
    position, order = next((i, order) for i, (n, order) in enumerate(layout, 1) if n == number)
    data = {"choice": order.index(choice)} if isinstance(choice, int) else {"typed": choice}
    return client.post(url("question", assignment, position), data | extra)


def sit(client, assignment, choices, hand_in=True):
    client.post(url("start", assignment))
    for number, choice in choices.items():
        assert answer(client, assignment, number, choice).status_code == 302
    if hand_in:
        client.post(url("hand_in", assignment))


def misses(client):
    return dict(client.user.memories.filter(misses__gt=0).values_list("idiom__text", "misses"))


def report_of(teacher, assignment):
    return teacher.get(url("report", assignment)).context["report"]


def workbook(response):
    return load_workbook(BytesIO(b"".join(response.streaming_content)))
