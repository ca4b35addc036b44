"""Rewrite the reference cases from the Python package. `make reference` runs this."""

from itertools import cycle, islice

from tests.reference.cases import FOLDER, write_cases
from tests.reference.inputs import BAD_REQUESTS, OPTIONS, TEXTS, WORD_LISTS

from emplite import Emphasizer

OPTIONS_PER_TEXT = 4

if __name__ == "__main__":
    options = cycle(OPTIONS)
    requests = [(given, [{}, *islice(options, OPTIONS_PER_TEXT)]) for given in TEXTS + WORD_LISTS]
    write_cases(FOLDER, Emphasizer(), requests=requests, bad_requests=BAD_REQUESTS)
