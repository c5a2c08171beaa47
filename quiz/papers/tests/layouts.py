"""Prints known problems as a worksheet, in a random choice of the layouts that teachers use."""

import re
from dataclasses import dataclass
from itertools import groupby
from random import Random

from . import papers
from .papers import paragraph, run, table, word_file

IDIOMS = papers.IDIOMS | {
    *("守株待兔", "对牛弹琴", "亡羊补牢", "废寝忘食", "栩栩如生", "斩钉截铁", "一目十行", "虎头蛇尾"),
    *("卧薪尝胆", "川流不息", "一丝不苟", "处心积虑", "锲而不舍", "呕心沥血"),
}
SINGLE_BLANKS = [
    ("报告已经很完整，再加一段总结反而是____。", "画蛇添足"),
    ("为了赶上3.5公里隧道的工期，他____地工作。", "废寝忘食"),
    ("这位画家笔下的虾____，像是要游出纸面。", "栩栩如生"),
    ("面对无理的要求，她____地说：“不行！”", "斩钉截铁"),
    ("2019年以来，她练琴____，从没有间断过。", "持之以恒"),
    ("离考试还有三天，同学们都在____地复习。", "争分夺秒"),
]
PLAIN = [
    ("下列成语书写完全正确的一项是", ["川流不息", "迫不急待", "再接再励", "一愁莫展"]),
    ("下列成语中含有贬义的一项是", ["处心积虑", "一丝不苟", "锲而不舍", "呕心沥血"]),
    ("成语“卧薪尝胆”的主人公是", ["勾践", "夫差", "项羽", "刘邦"]),
    ("“亡羊补牢”中“亡”的意思是", ["丢失", "死亡", "逃跑", "忘记"]),
]
MEANINGS = [("形容看书很快。____", "一目十行"), ("比喻做事有始无终。____", "虎头蛇尾")]
GAPPED = [("守株待____", "兔"), ("对____弹琴", "牛"), ("____羊补牢", "亡"), ("画____添足", "蛇")]
# In a line, BOX stands for the answer brackets, and 〖〗 surround a tested idiom.
BOX = "§"


@dataclass
class Known:
    # None for a question that is not about idioms.
    content: dict | None
    answer: int | list[list[str]]
    lines: list[str]
    options: list[str]
    number: int = 0

    @property
    def keys(self):
        return ["ABCD"[self.answer]] if self.options else [blank[0] for blank in self.answer]


def _shuffled(random, right_first):
    options = random.sample(right_first, len(right_first))
    return options, options.index(right_first[0])


def choice_questions(random):
    for text, idiom in random.sample(SINGLE_BLANKS, 3):
        options, answer = _shuffled(random, [idiom, "雪中送炭", "抛砖引玉", "半途而废"])
        stems = [
            [text],
            [f"填入横线处的成语，最恰当的一项是{BOX}", text],
            [text, "填入画横线部分最恰当的一项是："],
        ]
        yield Known({"text": text, "options": options}, answer, random.choice(stems), options)
    pairs, answer = _shuffled(random, papers.PAIRS)
    lines = [f"依次填入横线处的成语，最恰当的一组是{BOX}", papers.DOUBLE_TEXT]
    yield Known({"text": papers.DOUBLE_TEXT, "options": pairs}, answer, lines, list(map("　".join, pairs)))
    ask, word = random.choice([("correct", "恰当"), ("wrong", "不正确")])
    sentences = random.sample(papers.SENTENCES, 6)
    marked = [s["text"].replace(s["idiom"], f"〖{s['idiom']}〗") for s in sentences]
    stem = f"下列句子中加点的成语使用{word}的一项是{BOX}"
    yield Known({"sentences": sentences[:4], "ask": ask}, random.randrange(4), [stem], marked[:4])
    threes, answer = _shuffled(random, [[0, 1, 3], [0, 2, 4], [1, 4, 5], [2, 3, 5]])
    lines = [
        f"下列各句中加点成语的使用，全都{word}的一项是{BOX}",
        *map("".join, zip("①②③④⑤⑥", marked, strict=True)),
    ]
    options = ["".join("①②③④⑤⑥"[index] for index in three) for three in threes]
    yield Known({"sentences": sentences, "ask": ask, "options": threes}, answer, lines, options)
    for question, right_first in random.sample(PLAIN, 2):
        options, answer = _shuffled(random, right_first)
        yield Known({"question": question, "options": options}, answer, [question + BOX], options)
    yield Known(None, random.randrange(4), [f"《静夜思》的作者是{BOX}"], ["李白", "杜甫", "王维", "孟浩然"])


def sections(random):
    """Headings, each with its questions."""
    choices = random.sample(list(choice_questions(random)), random.randint(2, 7))
    written = [Known({"text": t}, [[idiom]], [t], []) for t, idiom in random.sample(SINGLE_BLANKS, 2)]
    written.append(
        Known({"text": papers.DOUBLE_TEXT}, [["持之以恒"], ["一蹴而就"]], [papers.DOUBLE_TEXT], [])
    )
    meanings = [Known({"text": t, "task": "meaning"}, [[idiom]], [t], []) for t, idiom in MEANINGS]
    gapped = [Known({"text": t, "task": "complete"}, [[key]], [t], []) for t, key in random.sample(GAPPED, 3)]
    found = [
        (random.choice(["选择题", "单项选择题（每题2分）"]), choices[:4]),
        (
            random.choice(["在横线上填入恰当的成语。", "成语填空。（6分）"]),
            random.sample(written, random.randint(1, 3)),
        ),
        ("根据意思写成语。", meanings),
        (random.choice(["补全成语。", "把下列成语补充完整。"]), gapped),
        ("综合运用", choices[4:]),
    ]
    return random.sample([section for section in found if section[1]], random.randint(1, 3))


class Worksheet:
    def __init__(self, seed, damaged=False):
        """A `damaged` worksheet has a key too many or too few in its list of answers."""
        self.random = random = Random(seed)
        self.sections, self.damaged = sections(random), damaged
        self.problems = [known for _heading, questions in self.sections for known in questions]
        self.number = random.choice(
            ["{}．", "{}.", "{}. ", "{}、", "{})", "（{}）", "第{}题 ", "【{}】", "例{} "]
        )
        self.label = random.choice(["{}．", "{}.", "{}. ", "{}、", "({})", "（{}）", "{}：", "{}) "])
        self.blank = random.choice(["____", "________", "＿＿＿＿", "（    ）", "(  )", "  ▲  ", "□□□□"])
        self.box = random.choice(["（  ）", "(　　)", "（3分）（  ）", "：", ""])
        self.per_line = random.choice([1, 2, 4])
        lists = ["lines", "one line", "ranges", "unnumbered", "table", "explained"]
        self.key_layout = random.choice(lists if damaged else [*lists, "after", "after", "brackets"])
        self.restarts = random.random() < 0.5
        for _heading, questions in self.sections:
            for position, known in enumerate(questions, 1):
                known.number = position if self.restarts else self._position(known)
        self.lines = [*random.choice([[], ["成语练习"], ["七年级语文周练", "姓名：______ 班级：______"]])]
        self.lines += [*self._questions(), *self._answers()]

    def _position(self, known):
        return next(n for n, other in enumerate(self.problems, 1) if other is known)

    def _questions(self):
        key_label = self.random.choice(["【答案】", "答案：", "答案　", "参考答案：", "[答案] ", "正确答案:"])
        note = self.random.choice(
            [[], ["【解析】本题考查成语。要注意两点：", "1．看清对象；", "2．分辨褒贬。"]]
        )
        for ordinal, (heading, questions) in zip("一二三", self.sections, strict=False):
            yield f"{ordinal}、{heading}"
            for known in questions:
                is_boxed = self.key_layout == "brackets" and known.options
                number = (
                    f"（ {known.keys[0]} ）{known.number}．" if is_boxed else self.number.format(known.number)
                )
                blank = "（  ）" if "task" in (known.content or {}) and "_" not in self.blank else self.blank
                first, *rest = (line.replace("____", blank).replace(BOX, self.box) for line in known.lines)
                yield from [number + first, *rest]
                options = [
                    self.label.format(x) + text for x, text in zip("ABCD", known.options, strict=False)
                ]
                step = 1 if any(len(option) > 20 for option in options) else self.per_line
                yield from ("\t".join(options[at : at + step]) for at in range(0, len(options), step))
                if self.key_layout in ("after", "brackets") and not is_boxed:
                    yield from [key_label + "；".join(known.keys), *note]

    def _answers(self):
        if self.key_layout in ("after", "brackets"):
            return
        random = self.random
        yield random.choice(["参考答案", "答案：", "【参考答案】", "参考答案与解析"])
        entry = random.choice(["{}．{}", "{}.{}", "{}、{}", "{}. {}"])
        names_sections, repeats_titles = random.random() < 0.7, random.random() < 0.5
        listed = [
            [(known.number, known.keys) for known in questions] for _heading, questions in self.sections
        ]
        if self.damaged:
            self._damage(random.choice(listed))
        for ordinal, (heading, _questions), keys in zip("一二三", self.sections, listed, strict=False):
            if names_sections:
                yield f"{ordinal}、{heading if repeats_titles else ''}"
            yield from self._listed(keys, entry) if keys else []

    def _damage(self, keys):
        """The keys after the damage are numbered as if nothing had happened."""
        first, at = keys[0][0], self.random.randrange(len(keys))
        keys[at : at + 1] = self.random.choice([[], [self.random.choice(keys), keys[at]]])
        keys[:] = [(number, key) for number, (_old, key) in enumerate(keys, first)]

    def _listed(self, keys, entry):
        random, layout = self.random, self.key_layout
        are_letters = all(key[0].isascii() for _number, key in keys)
        entries = [entry.format(number, " ".join(key)) for number, key in keys]
        if layout == "unnumbered":
            between = random.choice(["、", " ", "，", *[""] * are_letters])
            return [between.join(word for _number, key in keys for word in key)]
        if layout == "ranges" and are_letters and len(keys) > 1:
            return [f"{keys[0][0]}{random.choice('-～—')}{keys[-1][0]} " + "".join(k[0] for _n, k in keys)]
        if layout == "table" and len(keys) > 1 and all(len(key) == 1 for _number, key in keys):
            return [
                "\t".join(["题号", *(str(n) for n, _k in keys)]),
                "\t".join(["答案", *(k[0] for _n, k in keys)]),
            ]
        if layout == "explained":
            note = random.choice(["【解析】", "\n解析：", "\n【详解】"]) + "本题考查成语，可参看第2题。"
            return "\n".join(line + note for line in entries).split("\n")
        return entries if layout == "lines" else [random.choice([" ", "  ", "；", "\t"]).join(entries)]

    def as_text(self):
        mark = self.random.choice([r"\1", r"【\1】", lambda idiom: "．".join(idiom[1]) + "．"])
        return re.sub("〖(.+?)〗", mark, self.random.choice(["\n", "\r\n", "\n\n"]).join(self.lines))

    def as_word(self):
        """With Word's own emphasis, underlined blanks and tables."""
        mark = self.random.choice(['<w:em w:val="dot"/>', '<w:u w:val="single"/>'])
        in_tables = self.random.random() < 0.5

        def piece(text):
            if text == "\t":
                return "<w:r><w:tab/></w:r>"
            if text == "________":
                return run(" " * 8, '<w:u w:val="single"/>')
            return run(text[1:-1], mark) if text.startswith("〖") else run(text)

        blocks = []
        for is_table, lines in groupby(self.lines, lambda line: in_tables and "\t" in line):
            if is_table:
                blocks.append(table(*(line.split("\t") for line in lines)))
            else:
                blocks += [paragraph(*map(piece, re.split("(\t|_{8}|〖.+?〗)", line))) for line in lines]
        return word_file(*blocks)
