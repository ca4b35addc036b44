"""Write predictions in the format that SemEval-2020 Task 10 took."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from emplite import Emphasizer, InputError
from emplite_training.errors import TrainingError
from emplite_training.evaluation.scores import item_probabilities
from emplite_training.files import numbered_lines


def submission_lines(emphasizer: Emphasizer, path: Path) -> Iterator[str]:
    """Id, token and score for each row of a task file, labelled or not."""
    for blank, block in groupby(numbered_lines(path), key=lambda entry: not entry[1].strip()):
        if blank:
            continue
        rows = [(number, line.split("\t")) for number, line in block]
        for number, fields in rows:
            if len(fields) < 2:
                raise TrainingError(f"{path}:{number}: expected an id, a tab and a token")
        try:
            scores = item_probabilities(emphasizer, [fields[1] for _, fields in rows])
        except InputError as error:
            raise TrainingError(f"{path}:{rows[0][0]}: {error}") from error
        for (_, fields), score in zip(rows, scores, strict=True):
            yield f"{fields[0]}\t{fields[1]}\t{score:.4f}\n"
        yield "\n"
