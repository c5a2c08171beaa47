"""The labels of options, sentences and blanks."""

LETTERS = "ABCDEFGHIJ"
CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩"


def letter(index: int) -> str:
    return LETTERS[index]
