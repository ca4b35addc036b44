"""Show a result as a heat map in a terminal."""

import re

from emplite.results import Result

# xterm-256 backgrounds from pale yellow to red, for probabilities from 0.2 upwards.
_HEAT = (None, None, 230, 229, 222, 215, 209, 203, 203, 203, 203)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def heat_map(result: Result) -> str:
    pieces = []
    position = 0
    for word in result.words:
        styles = ["1;4"] if word.selected else []
        if background := _HEAT[int(word.probability * 10)]:
            styles.append(f"38;5;16;48;5;{background}")
        shown = _inert(word.text)
        pieces.append(_inert(result.text[position : word.start]))
        pieces.append(f"\x1b[{';'.join(styles)}m{shown}\x1b[0m" if styles else shown)
        position = word.end
    return "".join(pieces) + _inert(result.text[position:])


def _inert(text: str) -> str:
    """Escape sequences in the user's text must not drive the terminal."""
    return _CONTROLS.sub("\ufffd", text)
