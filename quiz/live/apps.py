from django.apps import AppConfig


class LiveConfig(AppConfig):
    name = "quiz.live"

    def ready(self) -> None:
        from quiz.live import ownership  # noqa: F401  (connects its receivers)
