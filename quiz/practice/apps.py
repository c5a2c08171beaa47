from django.apps import AppConfig


class PracticeConfig(AppConfig):
    name = "quiz.practice"

    def ready(self) -> None:
        from quiz.practice import ownership  # noqa: F401  (connects its receivers)
