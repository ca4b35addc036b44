"""`emplite upgrade`: copy a model bundle into the current format, which JavaScript needs."""

import argparse
import hashlib
import shutil
from pathlib import Path

from emplite.cli.flags import Commands
from emplite.errors import BundleError
from emplite.model.bundle import FORMAT_VERSION, MANIFEST_FILE, TAGGER_FILE, load_bundle
from emplite.model.tagger import pack_tagger, unpack_tagger


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("upgrade", help="copy a model bundle into the current format")
    parser.add_argument("old", type=Path, help="the bundle's folder, which stays as it is")
    parser.add_argument("new", type=Path, help="the folder to create")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    old, new = arguments.old, arguments.new
    manifest = load_bundle(old).manifest
    if new.exists():
        raise BundleError(f"{new} exists; name a new folder")
    old_name = manifest.tagger_file
    tagger = pack_tagger(unpack_tagger((old / old_name).read_bytes()))
    files = {name: digest for name, digest in manifest.files.items() if name != old_name}
    files[TAGGER_FILE] = hashlib.sha256(tagger).hexdigest()
    upgraded = manifest.model_copy(update={"format_version": FORMAT_VERSION, "files": files})
    shutil.copytree(old, new, ignore=shutil.ignore_patterns(old_name, TAGGER_FILE, MANIFEST_FILE))
    (new / TAGGER_FILE).write_bytes(tagger)
    (new / MANIFEST_FILE).write_text(upgraded.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return 0
