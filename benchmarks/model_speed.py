"""Times bert beside transformers' plain fp32 masked-language model on the same sentences, in one run.

python benchmarks/model_speed.py [FILE] [--count N]
"""

import argparse
import os
import random
import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from recommender.datafiles import read_problems  # noqa: E402
from recommender.loading import load  # noqa: E402
from recommender.problems import BLANK, Cloze  # noqa: E402

BATCH_SIZE = 32
ROUNDS = 3
Runner = Callable[[Sequence[Cloze]], object]


def questions(path: Path, count: int) -> list[Cloze]:
    """One-blank problems. Those without options get four, drawn from the file's answers."""
    items = [item for item in read_problems(path) if isinstance(item.problem, Cloze)]
    rng = random.Random(0)
    answers = [item.answer for item in items if isinstance(item.answer, tuple)]
    clozes = [item.problem for item in items if isinstance(item.problem, Cloze) and item.problem.blanks == 1]
    chosen = rng.sample(clozes, min(count, len(clozes)))
    return [c if c.options else Cloze(c.text, tuple(rng.sample(answers, 4))) for c in chosen]


def plain_model() -> Runner:
    import torch
    from transformers import BertForMaskedLM, BertTokenizer

    from recommender.networks.pretrained import find_encoder

    folder = find_encoder().folder
    tokenizer = BertTokenizer.from_pretrained(folder)
    model = BertForMaskedLM.from_pretrained(folder, dtype=torch.float32).eval()

    @torch.inference_mode()
    def run(batch: Sequence[Cloze]) -> object:
        texts = [cloze.text.replace(BLANK, "[MASK]" * 4) for cloze in batch]
        return model(**tokenizer(texts, padding=True, return_tensors="pt"))

    return run


def best_times(runners: Sequence[Runner], batches: Sequence[Sequence[Cloze]]) -> list[list[float]]:
    """Per runner, each batch's best time. Runners take turns, so other load on the machine hits all alike."""
    best = [[float("inf")] * len(batches) for _ in runners]
    for _ in range(ROUNDS):
        for index, batch in enumerate(batches):
            for times, run in zip(best, runners, strict=True):
                started = time.perf_counter()
                run(batch)
                times[index] = min(times[index], time.perf_counter() - started)
    return best


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=ROOT / "recommender/corpus/usage-01.jsonl")
    parser.add_argument("--count", type=int, default=96)
    arguments = parser.parse_args()
    clozes = questions(arguments.file, arguments.count)
    length = statistics.fmean(len(cloze.text) for cloze in clozes)
    print(f"{len(clozes)} questions of {length:.0f} characters on average; {os.cpu_count()} cores")

    # As the site does it: bilstm answers while bert loads.
    models = {}
    for name in ("bilstm", "bert"):
        started = time.perf_counter()
        models[name] = load(name)
        print(f"load {name}: {time.perf_counter() - started:.1f} s")
        models[name].predict([*clozes, Cloze(clozes[0].text)])
    print(f"peak memory with both models: {peak_megabytes():.0f} MB")

    runners = [plain_model(), models["bert"].predict, models["bilstm"].predict]
    singles = best_times(runners, [[cloze] for cloze in clozes])
    plain, bert, bilstm = (1000 * statistics.median(times) for times in singles)
    print(
        f"one question, median ms: plain {plain:.0f}, "
        f"bert {bert:.0f} ({bert / plain:.2f}), bilstm {bilstm:.0f}"
    )
    batches = [clozes[start : start + BATCH_SIZE] for start in range(0, len(clozes), BATCH_SIZE)]
    plain, bert, bilstm = (len(clozes) / sum(times) for times in best_times(runners, batches))
    print(
        f"batches of {BATCH_SIZE}, questions a second: plain {plain:.1f}, "
        f"bert {bert:.1f} ({bert / plain:.1f} times), bilstm {bilstm:.0f}"
    )


if __name__ == "__main__":
    main()
