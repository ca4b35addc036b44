import pytest


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("全品半額セール", True),
        ("Скидки сегодня", True),
        ("Heute gibt es frischen Kuchen für alle Gäste", True),
        ("No te pierdas nuestras rebajas de invierno", True),
        ("Les portes du parc sont ouvertes le dimanche", True),
        ("Les Portes Du Parc Sont Ouvertes Le Dimanche", True),
        ("LES PORTES DU PARC SONT OUVERTES LE DIMANCHE", True),
        ("C'est l'heure du dessert", True),
        ("Oggi la pizza è gratis per tutti", True),
        ("Frete grátis em toda a loja", True),
        ("Vandaag zijn wij gesloten", True),
        ("Xanthippe Okonkwo", False),
        ("Xanthippe Okonkwo, Wojciech Szczęsny, Saoirse Adebayo", False),
        ("XANTHIPPE OKONKWO VS WOJCIECH ADEBAYO", False),
        ("Oscar de la Renta", False),
        ("Los Angeles, Las Vegas, El Paso, Rio de Janeiro", False),
        ("Try our crème brûlée and pain au chocolat", False),
        ("Yesssss sooooo goooood", False),
        ("Visit 東京 with us this summer", False),
        ("12/24 $9.99 #tgif #yolo4ever example.org", False),
    ],
)
def test_not_english(emphasizer, text, warned):
    codes = [warning.code for warning in emphasizer.emphasize(text).warnings]
    assert codes == ["not_english"] * warned
