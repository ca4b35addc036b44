"""Python still gives the reference cases. js/test/reference.test.ts checks JavaScript."""

import json

from tests.reference.cases import answer_case, error_case, read_cases, token_case
from tests.reference.inputs import BAD_REQUESTS, TEXTS, WORD_LISTS

OUTDATED = (
    "If this change is meant, run `make reference`, "
    "and make the same change in js/src until `npm test` passes there."
)


def assert_same(stored, fresh):
    assert json.loads(json.dumps(fresh)) == stored, OUTDATED


def test_tokens():
    assert_same(read_cases("tokens"), [token_case(given) for given in TEXTS + WORD_LISTS])


def test_selection_and_markup(emphasizer):
    cases = read_cases("answers")
    assert len(cases) == len(TEXTS + WORD_LISTS), OUTDATED
    for case in cases:
        all_options = [answer["options"] for answer in case["answers"]]
        assert_same(case, answer_case(emphasizer, case["scored"], all_options))


def test_errors():
    assert_same(read_cases("errors"), [error_case(request) for request in BAD_REQUESTS])
