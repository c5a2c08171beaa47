import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from quiz.accounts.models import User
from quiz.idioms.queries import all_idiom_texts
from quiz.idioms.setup import need_dictionary
from quiz.papers.importing import ImportRefused, Reading, Skipped, read_file
from quiz.papers.importing.drafts import excerpt
from quiz.papers.importing.keys import key_text
from quiz.papers.importing.limits import MAX_FILE_BYTES
from quiz.sets.changes import TooMany, create_set, problem_of
from quiz.sets.forms import one_line


class Command(BaseCommand):
    help = "Read the idiom questions of a Word, PDF, Excel, CSV, text, GIFT or JSON file into a set."
    # The checks import every page of the site, which takes longer than reading a paper.
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="show what was found and save nothing")
        parser.add_argument("--json", action="store_true", help='print {"problems": [...], "skipped": [...]}')
        parser.add_argument("--owner", help="the user name of the teacher who gets the set")
        parser.add_argument("--title", help="the set's title (default: the paper's, or the file's name)")

    def handle(self, *args: Any, file: Path, dry_run: bool, **options: Any) -> None:
        need_dictionary()
        owner = None if dry_run else _teacher(options["owner"])
        try:
            with file.open("rb") as source:
                reading = read_file(source.read(MAX_FILE_BYTES + 1), all_idiom_texts())
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from error
        except ImportRefused as refusal:
            raise CommandError(f"{file}: {refusal}") from refusal
        if owner:
            faulty = [draft for draft in reading.drafts if draft.faults]
            reading.skipped += [Skipped(draft.where, draft.faults[0].message) for draft in faulty]
            reading.drafts = [draft for draft in reading.drafts if not draft.faults]
        self.stdout.write(
            json.dumps(reading.to_json(), ensure_ascii=False) if options["json"] else _report(reading)
        )
        if owner:
            self._save(owner, one_line(_decoded(options["title"] or reading.title or file.stem)), reading)

    def _save(self, owner: User, title: str, reading: Reading) -> None:
        if not reading.drafts:
            raise CommandError("Nothing was saved: no whole idiom question was found.")
        try:
            problem_set = create_set(owner, title, [problem_of(draft) for draft in reading.drafts])
        except TooMany as error:
            raise CommandError(error) from error
        self.stderr.write(f"Saved as set {problem_set.pk}: {title}", style_func=str)


def _decoded(argument: str) -> str:
    """Bytes that the locale could not read are taken for UTF-8."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _teacher(name: str | None) -> User:
    if not name:
        raise CommandError("Name the set's teacher with --owner, or use --dry-run.")
    user = User.objects.filter(username=_decoded(name)).first()
    if user is None or not user.may_teach:
        raise CommandError(f"There is no teacher named {name}.")
    return user


def _report(reading: Reading) -> str:
    lines = []
    for draft in reading.drafts:
        text = "".join(draft.form.texts[:1])
        lines.append(f"{draft.where}: {excerpt(text)} [{key_text(draft.answer) or '?'}]")
        lines += [f"    {doubt.message}" for doubt in draft.doubts]
    lines += [f"Skipped {part.where}: {part.why}" for part in reading.skipped]
    return "\n".join([*lines, f"Problems: {len(reading.drafts)}. Skipped: {len(reading.skipped)}."])
