"""`python -m recommender.training` is `manage.py train` for a machine without Django."""

import argparse
import sys

from recommender.datafiles import DataError
from recommender.interface import ModelUnavailable
from recommender.training.command import add_arguments, run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    try:
        run(vars(parser.parse_args()), lambda line: print(line, file=sys.stderr, flush=True))
    except (DataError, ModelUnavailable) as error:
        sys.exit(str(error))
