"""`emplite-train download`."""

from argparse import Namespace

from emplite_training.data import download as semeval


def download(arguments: Namespace) -> None:
    semeval.download(arguments.data, arguments.source or semeval.SOURCE)
