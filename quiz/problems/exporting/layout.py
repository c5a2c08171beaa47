"""How a problem is set out on paper. The wording is Chinese, as in any Chinese exam."""

from dataclasses import dataclass

from quiz.problems.importing.drafts import CIRCLED, LETTERS, Answer
from recommender.problems import Cloze, Problem


@dataclass(frozen=True)
class Piece:
    """A line of a problem: a label such as A or ①, the text, and the tested idiom in it, if any."""

    label: str
    text: str
    idiom: str = ""

    @property
    def around_idiom(self) -> tuple[str, str, str]:
        return self.text.partition(self.idiom) if self.idiom else (self.text, "", "")


@dataclass(frozen=True)
class KeyedProblem:
    problem: Problem
    answer: Answer = None
    explanation: str = ""

    @property
    def stem(self) -> str:
        problem = self.problem
        if isinstance(problem, Cloze):
            if not problem.options:
                return "请在横线处填入恰当的成语。"
            return f"{'依次' if problem.blanks > 1 else ''}填入横线处的词语，最恰当的一项是（　　）"
        judgement = ("全都" if problem.options else "") + ("正确" if problem.ask == "correct" else "不正确")
        return f"下列各句中加点成语的使用，{judgement}的一项是（　　）"

    @property
    def body(self) -> list[Piece]:
        problem = self.problem
        if isinstance(problem, Cloze):
            return [Piece("", problem.text)]
        numbered = zip(CIRCLED, problem.sentences, strict=False) if problem.options else ()
        return [Piece(label, sentence.text, sentence.idiom) for label, sentence in numbered]

    @property
    def options(self) -> list[Piece]:
        problem = self.problem
        if isinstance(problem, Cloze):
            pairs = [("　".join(option), "") for option in problem.options]
        elif problem.options:
            pairs = [("".join(CIRCLED[index] for index in option), "") for option in problem.options]
        else:
            pairs = [(sentence.text, sentence.idiom) for sentence in problem.sentences]
        return [Piece(letter, *pair) for letter, pair in zip(LETTERS, pairs, strict=False)]

    @property
    def key(self) -> str:
        return key_text(self.answer)


def key_text(answer: Answer) -> str:
    if isinstance(answer, int):
        return LETTERS[answer]
    blanks = ["/".join(accepted) for accepted in answer or []]
    return blanks[0] if len(blanks) == 1 else "　".join(map("".join, zip(CIRCLED, blanks, strict=False)))
