from typing import Any

from django.core.management import BaseCommand, CommandParser

from quiz.idioms.content import read_idiom_content
from quiz.problems.content import problem_records, read_problem_content
from quiz.problems.models import Problem
from quiz.system.predictions import prediction_fields
from quiz.system.shipped import bank_questions, read_shipped, shipped_file, write_shipped
from recommender.loading import MODEL_NAMES, load

BATCH_SIZE = 16
SAVED_EVERY = 100 * BATCH_SIZE


class Command(BaseCommand):
    help = "Answer the bundled bank into the file beside a model's weights. It goes on where it stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--model", choices=MODEL_NAMES, help="default: each model")
        parser.add_argument("--anew", action="store_true", help="also answer what the file holds already")

    def handle(self, *args: Any, model: str | None, anew: bool, **options: Any) -> None:
        records = problem_records(read_problem_content(), read_idiom_content())
        questions = bank_questions(Problem(**record) for record in records.values())
        for name in [model] if model else MODEL_NAMES:
            kept = read_shipped(name) if shipped_file(name).exists() and not anew else {}
            answers = {digest: kept[digest] for digest in questions.keys() & kept.keys()}
            missing = [question for question in questions.values() if question.digest not in answers]
            recommender = load(name)
            for start in range(0, len(missing), BATCH_SIZE):
                batch: list[Any] = missing[start : start + BATCH_SIZE]
                results = recommender.predict([question.shape for question in batch])
                answers |= {q.digest: prediction_fields(r) for q, r in zip(batch, results, strict=True)}
                if start % SAVED_EVERY == 0:
                    write_shipped(name, answers)
                    self.stderr.write(f"{name}: {len(answers):,} of {len(questions):,}", style_func=str)
            write_shipped(name, answers)
            self.stdout.write(f"{shipped_file(name)}: {len(answers):,} questions")
