import random

import pytest
from django.test import Client
from django.utils import translation

from quiz.accounts.models import User
from quiz.idioms.content import read_idiom_content
from quiz.idioms.loading import idiom_records, store_idioms
from quiz.problems.content import problem_records, read_problem_content
from quiz.problems.loading import store_problems
from quiz.problems.models import Problem

PASSWORD = "a long enough password"
SAMPLE_SIZE = 24


@pytest.fixture(autouse=True)
def quick_and_isolated(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    # Rounds are drawn at random, and a failure must come again when its test is run again.
    random.seed(0)
    yield
    translation.deactivate()


@pytest.fixture(scope="session")
def bundled_records():
    """All the bundled content as the loader stores it: (idioms, variants, problems)."""
    content = read_idiom_content()
    return idiom_records(content), content.variants, problem_records(read_problem_content(), content)


@pytest.fixture(scope="session")
def sample_records(bundled_records):
    idioms, variants, problems = bundled_records
    groups = {}
    for slug, record in problems.items():
        groups.setdefault((record["kind"], record["level"]), []).append(slug)
    problems = {slug: problems[slug] for slugs in groups.values() for slug in slugs[:SAMPLE_SIZE]}
    used = {
        idiom
        for record in problems.values()
        for idiom in [
            *Problem(**record).shape.idioms,
            *Problem(**record).form.tested_idioms(record["key"]),
            *record["random_distractors"],
            *record["also_accepted"],
        ]
    }
    idioms = {text: idioms[text] for text in sorted(used) if text in idioms}
    return idioms, {variant: usual for variant, usual in variants.items() if usual in idioms}, problems


@pytest.fixture
def bank(db, sample_records):
    """The first problems of each kind and level, with their idioms."""
    idioms, variants, problems = sample_records
    store_idioms(idioms, variants)
    store_problems(problems)


@pytest.fixture
def client_for(db):
    """Make a registered user; returns their logged-in client, with the user as `client.user`."""

    def make(username, **fields):
        client = Client()
        client.user = User.objects.create_user(username, password=PASSWORD, **fields)
        client.force_login(client.user)
        return client

    return make
