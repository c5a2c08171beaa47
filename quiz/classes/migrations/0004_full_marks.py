from django.db import migrations, models


def keep_one_mark_a_question(apps, schema_editor):
    """Their items keep the defaults, by which a question is worth one mark and is marked as a whole."""
    apps.get_model("classes", "Assignment").objects.update(full_marks=models.F("question_count"))


class Migration(migrations.Migration):
    dependencies = [("classes", "0003_marks_and_allowances")]

    operations = [migrations.RunPython(keep_one_mark_a_question, migrations.RunPython.noop)]
