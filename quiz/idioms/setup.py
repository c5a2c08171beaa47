from django.core.management import call_command
from django.db import connection

from quiz.idioms.models import Idiom


def need_dictionary() -> None:
    """For a command that may be the first thing run on a new data folder."""
    if Idiom._meta.db_table not in connection.introspection.table_names() or not Idiom.objects.exists():
        call_command("prepare")
