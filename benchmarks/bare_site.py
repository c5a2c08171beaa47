"""The site's settings, with two bare views to compare its pages with."""

from chengyu_site.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.bare_views"
