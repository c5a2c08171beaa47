import json
from collections.abc import Sequence

from .layout import KeyedProblem


def to_json_lines(problems: Sequence[KeyedProblem]) -> bytes:
    lines = []
    for keyed in problems:
        data = keyed.problem.to_json() | {"answer": keyed.answer}
        if keyed.explanation:
            data["explanation"] = keyed.explanation
        lines.append(json.dumps(data, ensure_ascii=False) + "\n")
    return "".join(lines).encode()
