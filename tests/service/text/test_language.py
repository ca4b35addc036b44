import pytest


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("全品半額セール", True),
        ("Скидки сегодня", True),
        ("Heute gibt es frischen Kuchen für alle Gäste", True),
        ("No te pierdas nuestras rebajas de invierno", True),
        ("Xanthippe Okonkwo", False),
        ("Visit 東京 with us this summer", False),
        ("12/24 $9.99 #tgif #yolo4ever example.org", False),
    ],
)
def test_not_english(emphasizer, text, warned):
    codes = [warning.code for warning in emphasizer.emphasize(text).warnings]
    assert codes == ["not_english"] * warned
