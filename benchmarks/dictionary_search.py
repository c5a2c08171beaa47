"""Times the dictionary's search page on the site's database, which must hold the content.

python benchmarks/dictionary_search.py
"""

import os
import statistics
import sys
import time
from pathlib import Path

import django

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chengyu_site.settings")

QUERIES = ["画蛇添足", "一", "hua she", "hstz", "y", "一?一?", "*", "勤奋", "snake", "迫不急待"]
ROUNDS = 9


def main() -> None:
    django.setup()
    from django.db import connection
    from django.test import Client

    client = Client(headers={"Host": "127.0.0.1", "HX-Request": "true", "HX-Target": "results"})
    print(f"{connection.vendor}: median of {ROUNDS} requests")
    for query in QUERIES:
        seconds = []
        used = time.process_time()
        for _ in range(ROUNDS):
            start = time.perf_counter()
            response = client.get("/idioms/", {"q": query})
            seconds.append(time.perf_counter() - start)
        if b'class="entries"' not in response.content:
            sys.exit(f"{query} found nothing: run manage.py load_content first")
        cpu = (time.process_time() - used) / ROUNDS
        print(f"{statistics.median(seconds) * 1000:5.0f} ms, {cpu * 1000:4.0f} ms of CPU  {query}")


if __name__ == "__main__":
    main()
