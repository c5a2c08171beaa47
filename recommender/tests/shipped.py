"""The shipped models, each loaded once for all the tests that only ask them questions."""

from functools import cache

from recommender.loading import load

shipped = cache(load)
