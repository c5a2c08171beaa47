from django.apps import AppConfig


class ClassesConfig(AppConfig):
    name = "quiz.classes"

    def ready(self) -> None:
        from quiz.classes import deleting, logins, personal_data  # noqa: F401  (connects their receivers)
