from benchmarks.processes import ROOT

from emplite.model.features import TAGS, Featurizer, network_inputs


def inputs_of(*texts):
    described = [Featurizer(["dream", "cafe"]).describe(text.split()) for text in texts]
    inputs = network_inputs(described, [["NN"] * len(text) for text in described])
    return {name: values.tolist() for name, values in inputs.items()}


def test_inputs_are_as_documented():
    inputs = inputs_of("Dream I DREAMS dream", "CAFÉ INTERNATIONAL今")
    assert inputs["word_ids"] == [[2, 1, 1, 2], [3, 1, 0, 0]]
    assert inputs["case_ids"] == [[2, 0, 3, 1], [0, 0, 0, 0]]
    assert inputs["repeat_ids"][0] == [2, 0, 4, 6]
    assert inputs["character_ids"][1][:2] == [[*b"cafe", *[0] * 8], [*b"internatnal", 1]]
    assert inputs["tag_ids"][1] == [20, 20, 0, 0]
    assert inputs["lengths"] == [4, 2]


def test_the_docs_list_the_tags_in_order():
    page = (ROOT / "docs" / "on-device.md").read_text(encoding="utf-8")
    assert " ".join(TAGS) in " ".join(page.split())
