import re

from emplite.selection.spans import Mark


def unbracket(marked):
    """A text and its marks, from the text with [brackets] around each mark."""
    marks = [
        Mark(match.start() - 2 * count, match.end() - 2 * count - 2, 0.5)
        for count, match in enumerate(re.finditer(r"\[[^]]*]", marked))
    ]
    return re.sub(r"[][]", "", marked), marks
