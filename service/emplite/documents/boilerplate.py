"""The parts of a paragraph that carry no message: labels, greetings, addresses and small print."""

import re
from collections.abc import Iterator

from emplite.documents.segment import Segment

# A line of names and numbers, such as a signature, an address or a heading that is set as text.
_NAME = r"(?:[A-ZÀ-Þ\d#+(][^\s,]*+|of|and|the|for|at|[&|·•–-])"
_NAMES = rf"(?=.*[a-z])(?:{_NAME}[, ]*+){{1,20}}+$(?<![!?])(?<![a-z]{{3}}\.)"
_ROUTINE = re.compile(
    rf"""^[ ]*+(?:
        (?i:(?:hi|hello|hey|dear|greetings|good[ ](?:morning|afternoon|evening)|to[ ]whom)\b)
          (?:[ ]?[\w{{}}.'’]++){{0,4}}+[ ]?(?:[,!:]|$)
      | (?i:(?:(?:with|all[ ]the|best|kind|warm|warmest|many|yours)[ ]){{0,2}}
          (?:regards|wishes|best|thanks|thank[ ]you|cheers|sincerely|faithfully|truly|warmly|love))
          (?:[.!]?$|,(?s:(?:\s++{_NAME},?){{0,20}}+)\s*+$)
      | {_NAMES}
      | .{{0,200}}?(?i:©|\bcopyright[ ](?:\(c\)|\d{{4}})|all[ ]rights[ ]reserved|\bsent[ ]from[ ]my
          |\byou(?:[ ]are|['’]re)?[ ]receiv\w++[ ]this[ ](?:e-?mail|message|newsletter)
          |\bunsubscribe(?:[ ]here|[ ]at[ ]any[ ]time)?\W*+$).*+
    )""",
    re.VERBOSE | re.MULTILINE,
)


def plain_parts(segment: Segment, *, is_alone: bool) -> Iterator[range]:
    """`is_alone` is false for the items of a list, which are often in Title Case."""
    yield range(segment.label_end())
    if is_alone:
        yield from (range(*match.span()) for match in _ROUTINE.finditer(segment.text))
