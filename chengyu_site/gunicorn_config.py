import os

wsgi_app = "chengyu_site.wsgi:application"
bind = f"{os.environ.get('CHENGYU_BIND', '127.0.0.1')}:{os.environ.get('PORT', '8000')}"
# One process, so that the model is in memory once.
workers = 1
worker_class = "gthread"
threads = 8
timeout = 120
graceful_timeout = 10


def post_worker_init(worker: object) -> None:
    # torch can hang a process that forks after using it, so the model is loaded here.
    from quiz.problems.startup import start_system

    start_system()
