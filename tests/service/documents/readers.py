"""Read marked files with other people's code, or with none of the product's."""

import io
import re
import zipfile
from itertools import groupby
from xml.etree import ElementTree

from tests.support import run, tool

MARKS = {
    "srt": ("<b>", "</b>"),
    "vtt": ("<b>", "</b>"),
    "ass": (r"{\b1}", r"{\b}"),
    "markdown": ("**", "**"),
    "csv": ("**", "**"),
    "html": ("<strong>", "</strong>"),
}
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def added(original, marked, marks):
    """The marks that `marked` has beyond `original`. Fails if it differs in any other way."""
    pattern = re.compile(f"({'|'.join(map(re.escape, marks))})")
    before, after = (
        [unit for piece in pattern.split(text) for unit in ([piece] if piece in marks else piece)]
        for text in (original, marked)
    )
    extra, remaining = [], before[::-1]
    for unit in after:
        if remaining and unit == remaining[-1]:
            remaining.pop()
        else:
            extra.append(unit)
    assert not remaining
    assert set(extra) <= set(marks)
    return extra


def ffmpeg_cues(path):
    """The times and text that ffmpeg reads, without any styling."""
    cues = run(tool("ffmpeg"), "-v", "error", "-i", path, "-f", "srt", "-c:s", "text", "-")
    return re.sub(r"</?b>", "", cues)


def deck_parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def assert_only_bold_was_added(before, after):
    old, new = deck_parts(before), deck_parts(after)
    assert list(old) == list(new)
    for name in old:
        assert old[name] == new[name] or _without_bold(old[name]) == _without_bold(new[name])


def _without_bold(xml):
    """A slide's XML as a list, with bold taken off its runs, and runs that then match merged."""
    root = ElementTree.fromstring(xml)
    for paragraph in root.iter(f"{_DRAWING}p"):
        children = list(paragraph)
        paragraph[:] = []
        for properties, group in groupby(children, key=_run_properties):
            group = list(group)
            if properties is None:
                paragraph.extend(group)
            else:
                merged = ElementTree.SubElement(paragraph, "run", properties=properties)
                merged.text = "".join(run.findtext(f"{_DRAWING}t") for run in group)
    return [(element.tag, element.attrib, element.text) for element in root.iter()]


def _run_properties(element):
    if element.tag != f"{_DRAWING}r":
        return None
    own = element.find(f"{_DRAWING}rPr")
    if own is None:
        return repr(([], []))
    attributes = sorted(item for item in own.attrib.items() if item[0] != "b")
    return repr((attributes, [ElementTree.tostring(child) for child in own]))
