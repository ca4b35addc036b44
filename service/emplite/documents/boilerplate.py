"""The parts of a paragraph with no message: labels, asides, greetings, addresses and so on."""

import re
from collections.abc import Iterator

from emplite.documents.segment import Segment

# A line of names and numbers, such as a signature, an address or a heading that is set as text.
_NAME = r"(?:[^\s,a-z][^\s,]*+|of|and|the|for|at)"
_NAMES = rf"(?=.*[a-z]|[^A-Z\n]*+$)(?:{_NAME}[, ]*+){{1,20}}+$(?<![!?])(?<![a-z]{{3}}\.)"
_ROUTINE = re.compile(
    rf"""^[ ]*+(?:
        (?i:(?:hi|hello|hey|dear|greetings|good[ ](?:morning|afternoon|evening)|to[ ]whom)\b)
          (?:[ ]?[\w{{}}.'’]++){{0,4}}+[ ]?(?:[,!:]|$)
      | (?i:(?:(?:with|all[ ]the|best|kind|warm|warmest|many|yours)[ ]){{0,2}}
          (?:regards|wishes|best|thanks|thank[ ]you|cheers|sincerely|faithfully|truly|warmly|love))
          (?:[.!]?$|,(?:\s++(?:{_NAME}|team),?){{0,20}}+\s*+$)
      | {_NAMES}
      | .{{0,200}}?(?i:©|\bcopyright[ ](?:\(c\)|\d{{4}})|all[ ]rights[ ]reserved|\bsent[ ]from[ ]my
          |\byou(?:[ ]are|['’]re)?[ ]receiv\w++[ ]this[ ](?:e-?mail|message|newsletter)
          |\bunsubscribe(?:[ ]here|[ ]at[ ]any[ ]time)?\W*+$).*+
    )""",
    re.VERBOSE | re.MULTILINE,
)
_ASIDE = re.compile(r"(?<=\S )\([^()]{1,300}+\)")


def plain_parts(segment: Segment, *, is_part: bool, is_item: bool) -> Iterator[range]:
    """A file of one text has no routine parts, and a list's items are often in Title Case."""
    yield range(segment.label_end())
    if is_part:
        yield from (range(*match.span()) for match in _ASIDE.finditer(segment.text))
    if is_part and not is_item:
        yield from (range(*match.span()) for match in _ROUTINE.finditer(segment.text))
