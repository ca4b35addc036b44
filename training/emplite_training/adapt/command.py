"""`emplite-train adapt`. PyTorch is imported late, so that help and errors come at once."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from emplite.model.bundle import default_folder
from emplite_training.adapt.example import Example
from emplite_training.adapt.reading import read_examples
from emplite_training.adapt.report import describe, name_lines
from emplite_training.errors import TrainingError

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="Markdown, HTML, CSV or subtitles, with bold")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="folder for the new bundle")
    add("--model", type=Path, metavar="DIR", help="bundle to start from (default: the shipped one)")
    add("--test", type=Path, metavar="FILE", help="more examples, to test on and never learn from")
    add("--name", help="the new model's name (default: the name of its folder)")
    add(
        "--column",
        action="append",
        default=[],
        metavar="HEADER",
        help="the CSV column to read; may be repeated (default: every cell with bold in it)",
    )
    add("--encoding", help="of a file with no byte order mark (default: UTF-8)")
    add(
        "--everywhere",
        action="store_true",
        help="apply a broad style, such as verbs, even to texts that are unlike the examples",
    )


def run(arguments: Namespace) -> None:
    model, output = arguments.model or default_folder(), arguments.output
    if output.resolve() == model.resolve():
        raise TrainingError(f"--output would overwrite {model}, which is the bundle to start from")
    examples = _read(arguments.file, arguments)
    tests = _read(arguments.test, arguments) if arguments.test else []

    import torch

    from emplite_training.adapt.pipeline import adapt

    torch.set_num_threads(1)  # the network is too small to gain from more
    name = arguments.name or output.resolve().name
    outcome = adapt(
        examples,
        model=model,
        output=output,
        name=name,
        tests=tests,
        everywhere=arguments.everywhere,
    )
    print(f"\n{describe(outcome)}\n\nWrote {name}. To use it: emplite serve --model {output}")


def _read(path: Path, arguments: Namespace) -> list[Example]:
    examples, unmarked = read_examples(path, columns=arguments.column, encoding=arguments.encoding)
    if unmarked:
        log.warning("%s: left out, having no bold words: %s", path, name_lines(unmarked))
    return examples
