"""Fetch the SemEval-2020 Task 10 files from the organisers' repository."""

import hashlib
import logging
from collections.abc import Mapping
from pathlib import Path

import httpx

from emplite_training.errors import TrainingError
from emplite_training.files import replacing

log = logging.getLogger(__name__)

SOURCE = (
    "https://raw.githubusercontent.com/RiTUAL-UH/SemEval2020_Task10_Emphasis_Selection/"
    "83afe550782bb28a353a4c02a04fab92890d647b/train_dev_data"
)
SHA256 = {
    "train.txt": "d2e91bcb9d1ccd3784044110ab3dff78c8734eb49cb6d1602ceca3e802fba5dc",
    "dev.txt": "7e0b80fce1c5d6bbd5638e57e577c15ac95f06b1bf58972f907bbe5fea4b8dde",
}


def download(data: Path, source: str = SOURCE, hashes: Mapping[str, str] = SHA256) -> None:
    folder = data / "semeval2020"
    folder.mkdir(parents=True, exist_ok=True)
    for name, expected in hashes.items():
        path, url = folder / name, f"{source.rstrip('/')}/{name}"
        if path.exists():
            if hashlib.sha256(path.read_bytes()).hexdigest() != expected:
                raise TrainingError(f"{path} is not the official file; move it away first")
            log.info("%s is already there", path)
            continue
        try:
            content = httpx.get(url, follow_redirects=True, timeout=60).raise_for_status().content
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise TrainingError(f"cannot download {url}: {error}") from error
        if (found := hashlib.sha256(content).hexdigest()) != expected:
            raise TrainingError(f"{url} has sha256 {found}, not {expected}; it was not saved")
        with replacing(path) as partial:
            partial.write_bytes(content)
        log.info("saved %s", path)
