"""What the README shows is what the shipped model gives."""

import json
import re
from pathlib import Path

from tests.support import close_to

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
QUOTED = re.findall(r"^> (.*?)\\?$", README, re.MULTILINE)


def test_the_opening_examples(emphasizer):
    texts = [marked.replace("**", "") for marked in QUOTED]
    assert len(texts) >= 3
    assert [emphasizer.emphasize(text, format="markdown").formatted for text in texts] == QUOTED


def test_the_answer_to_the_first_request(client):
    [body] = re.findall(r"curl localhost:8000/emphasize -d '(.*)'", README)
    [answer] = re.findall(r"```json\n(.*?)```", README, re.DOTALL)
    expected = json.loads(answer, parse_float=lambda number: close_to(float(number)))
    assert client.post("/emphasize", content=body).json() == expected
