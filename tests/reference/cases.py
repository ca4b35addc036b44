"""What Python gives for an input, as a case that JavaScript's tests can read too.

No case depends on the shipped model: a case for selection records the scores that it starts from.
Offsets are in code points, except in results, where the options choose.
"""

import json
from dataclasses import asdict, astuple
from pathlib import Path

from emplite import InputError, Notice
from emplite.model.features import Featurizer, network_inputs
from emplite.model.scored import ScoredText, ScoredWord
from emplite.model.windows import windows
from emplite.options import MAX_TEXT_CHARS, Query, make_query, parse_options
from emplite.text.sentences import sentence_stops
from emplite.text.tokens import tokenize, tokenize_items

FOLDER = Path(__file__).parent


def token_case(given):
    """`given` is a text, or a list of words."""
    tokenized = tokenize(given) if isinstance(given, str) else tokenize_items(given)
    features = Featurizer([]).describe(tokenized.tokens)
    inputs = network_inputs([features], [["NN"] * len(features)]) if features else {}
    return {
        "given": given,
        "tokens": tokenized.tokens,
        "words": tokenized.words,
        "sentence_stops": sentence_stops(tokenized),
        "windows": windows(tokenized),
        "keys": [token.key for token in features],
        **{name: inputs[name][0].tolist() if inputs else [] for name in ("case_ids", "repeat_ids")},
    }


def record(scored):
    return {
        "text": scored.text,
        "words": [astuple(word) for word in scored.words],
        "sentences": [[sentence.start, sentence.stop] for sentence in scored.sentences],
        "warnings": [asdict(warning) for warning in scored.warnings],
    }


def answer_case(emphasizer, recorded, all_options):
    """The selection and the markup of a recorded scored text, under each of `all_options`."""
    scored = ScoredText(
        recorded["text"],
        [ScoredWord(*word) for word in recorded["words"]],
        [range(*sentence) for sentence in recorded["sentences"]],
        [Notice(**warning) for warning in recorded["warnings"]],
    )
    answers = []
    for options in all_options:
        query = Query(scored.text, None, parse_options({"offsets": "utf16", **options}))
        result = emphasizer._result(query, scored)
        answers.append(
            {
                "options": options,
                "top": [word.index for word in result.top],
                "spans": [astuple(span) for span in result.spans],
                "formatted": result.formatted,
                "warnings": [astuple(warning) for warning in result.warnings],
            }
        )
    return {"scored": recorded, "answers": answers}


def error_case(request):
    options = {name: value for name, value in request.items() if name not in ("text", "words")}
    try:
        make_query(
            request.get("text"), request.get("words"), parse_options(options), MAX_TEXT_CHARS
        )
    except InputError as error:
        # After an option's name, each language words the rule in its own way.
        return {"request": request, "code": error.code, "message": str(error).partition(":")[0]}
    raise AssertionError(f"{request} is not refused")


def write_cases(folder, emphasizer, *, requests, bad_requests):
    """`requests` are pairs of a text or a list of words, and the options to answer it under."""
    scored = emphasizer.scorer.score([given for given, _ in requests])
    files = {
        "tokens": [token_case(given) for given, _ in requests],
        "answers": [
            answer_case(emphasizer, record(text), all_options)
            for text, (_, all_options) in zip(scored, requests, strict=True)
        ],
        "errors": [error_case(request) for request in bad_requests],
    }
    for name, cases in files.items():
        lines = [json.dumps(case, separators=(",", ":")) + "\n" for case in cases]
        (folder / f"{name}.jsonl").write_text("".join(lines), newline="\n")


def read_cases(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]
