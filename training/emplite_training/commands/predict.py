"""`emplite-train predict`."""

from argparse import Namespace

from emplite import Emphasizer
from emplite_training.evaluation.submission import submission_lines
from emplite_training.files import write_text


def predict(arguments: Namespace) -> None:
    write_text(submission_lines(Emphasizer(arguments.model), arguments.file), arguments.output)
