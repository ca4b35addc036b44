"""Run the built-in recipes at a tiny size."""

import shutil

import numpy as np
import pytest
import torch
import transformers

from emplite import Emphasizer
from emplite_training.cli import main
from emplite_training.data.model_labelled import lines_by_kind
from emplite_training.data.splits import load_splits
from emplite_training.data.unlabelled import gather_sources
from emplite_training.pipeline import Pipeline
from emplite_training.recipe import DataSettings
from emplite_training.recipe_reading import load_recipe

TEXT = "The big sale needs a quiet garden."


@pytest.fixture(scope="module")
def stand_ins(encoder, language_model, tmp_path_factory):
    """For each pretrained model that the recipes name, a tiny one of the same architecture."""
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}

    def saved(architecture, tokenizer_folder):
        folder = tmp_path_factory.mktemp("stand_in")
        tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_folder)
        tokenizer.save_pretrained(folder)
        ids = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
        torch.manual_seed(0)
        config = architecture.config_class(num_hidden_layers=2, **sizes, **ids)
        architecture(config).save_pretrained(folder)
        return folder

    roberta = saved(transformers.RobertaModel, encoder)
    return {
        "FacebookAI/roberta-base": roberta,
        "FacebookAI/roberta-large": roberta,
        "answerdotai/ModernBERT-large": saved(transformers.ModernBertModel, encoder),
        "HuggingFaceTB/SmolLM2-360M": saved(transformers.LlamaForCausalLM, language_model),
        "openai-community/gpt2": language_model,
    }


@pytest.fixture(scope="module")
def tiny(stand_ins):
    """The flags that shrink a recipe and swap its pretrained models for tiny ones."""

    def flags(name):
        recipe = load_recipe(name)
        changes = {"tagger.stock_tagger": "", "network.lstm_size": 8, "network.word_size": 8}
        changes |= {"fit.batch_tokens": 128, "fit.epochs": 3, "fit.learning_rate": 0.02}
        changes |= {
            "fit.bfloat16": "false",
            "network.word_encoder": stand_ins.get(recipe.network.word_encoder, ""),
        }
        changes |= {"writer.model": stand_ins[recipe.writer.model], "writer.learning_rate": 0.01}
        changes |= {"writer.epochs": 4, "writer.batch_tokens": 256}
        changes["data.marked"] = ["marked.txt"] if recipe.data.marked else []
        changes["data.closing_marked"] = ["marked.txt"] if recipe.data.closing_marked else []
        changes["data.marked_repeats"] = "{sign=8}" if recipe.data.marked else "{}"
        changes["data.imitations"] = min(recipe.data.imitations, 20)
        for index, source in enumerate(recipe.data.unlabelled):
            changes[f"data.unlabelled.{index}.limit"] = 20
            changes[f"data.unlabelled.{index}.imitations"] = min(source.imitations, 20)
        for index, teacher in enumerate(recipe.teachers):
            small = {
                "encoder": stand_ins[teacher.encoder],
                "seeds": teacher.seeds[:2],
                "frozen_layers": 0,
            }
            small |= {"epochs": 2, "learning_rate": 5e-3, "batch_tokens": 64}
            changes |= {f"teachers.{index}.{key}": value for key, value in small.items()}
        return ["--recipe", name, *(f"--set={key}={value}" for key, value in changes.items())]

    return flags


def command(*arguments):
    assert main(list(map(str, arguments))) == 0


def assert_learnt_the_corpus(bundle, *, joins):
    """In it readers mark nouns most, and an adjective only with its noun."""
    emphasizer = Emphasizer(bundle)
    assert {word.text for word in emphasizer.emphasize(TEXT, top_m=2).top} == {"sale", "garden"}
    the, big, sale, *_ = emphasizer.scorer.score([TEXT])[0].words
    if joins:
        assert max(the.join, sale.join) < 0.35 < big.join < 0.65  # the readers' are 0, 1/4 and 1/2
    else:
        assert big.join is None


def test_the_full_recipe_trains_and_its_labels_train_the_shipped_recipe_elsewhere(
    tiny, data, cache, tmp_path
):
    here, elsewhere = ["--data", data, "--cache", cache.folder], tmp_path / "data"
    shutil.copytree(data, elsewhere)
    command("train", *tiny("full"), *here, "--output", tmp_path / "full")
    assert_learnt_the_corpus(tmp_path / "full", joins=True)

    (labels := elsewhere / "model-labelled").mkdir()
    command("label", labels / "part-00.tsv.xz", *tiny("full"), *here)
    command("label", labels / "held-out.tsv.xz", "--held-out", *tiny("full"), *here)
    by_kind = lines_by_kind(labels / "part-00.tsv.xz")
    assert {"patterns", "quote", "written-quote", "written-short"} <= by_kind.keys()
    assert all(0 <= join <= 1 for line in by_kind["quote"] for join in line.joins[:-1])

    paths = ["--data", elsewhere, "--cache", cache.folder, "--output", tmp_path / "bundle"]
    command("train", *tiny("shipped"), "--set=fit.final_epochs=2", *paths)
    emphasizer = Emphasizer(tmp_path / "bundle")
    assert emphasizer.emphasize(TEXT, top_m=1).top[0].text == "needs"  # as the editor has it
    texts = emphasizer.bundle.manifest.training["texts"]
    assert 0 < texts["model_written"] < sum(map(len, by_kind.values()))


def test_the_mend_recipe_teaches_the_shipped_model_a_correction(emphasizer, data, cache, tmp_path):
    text = "The blue kettle stands beside the window"
    least = min(emphasizer.emphasize(text).words[1:4], key=lambda word: word.probability).text
    (path := tmp_path / "own.txt").write_text("# correction\n" + text.replace(least, f"[{least}]"))
    # With so few other lines, it takes more epochs to make as many steps.
    settings = [f"--set=data.marked={[str(path)]}", "--set=fit.epochs=10"]
    paths = ["--data", data, "--cache", cache.folder, "--output", tmp_path]
    command("train", "--recipe", "mend", *settings, *paths)
    assert Emphasizer(tmp_path).emphasize(text, top_m=1).top[0].text == least


def test_the_distilled_recipe_trains(tiny, data, cache, tmp_path):
    paths = ["--data", data, "--cache", cache.folder, "--output", tmp_path]
    command("train", *tiny("distilled"), *paths)
    assert_learnt_the_corpus(tmp_path, joins=False)
    assert "  > " in (tmp_path / "MODEL_CARD.md").read_text()


def test_a_line_is_labelled_by_a_blend_of_the_teachers_two_heads(recipe_file, data, cache):
    changes = ["objective.state_weight=0", 'data.marked=["marked.txt"]', "teachers.0.seeds=[1]"]
    changes.append("teachers.0.epochs=6")
    labeller = Pipeline(load_recipe(recipe_file, changes), data, cache).labeller
    tokens = ["the", "big", "sale", "needs", "a", "garden", "."]
    (readers,), (blend,), (editor,) = (labeller.label([tokens], share) for share in (0, 0.5, 1))
    assert readers.emphasis[2] > 0.5 > readers.emphasis[3]
    assert editor.emphasis[2] < 0.5 < editor.emphasis[3]
    mean = (np.array(readers.emphasis) + editor.emphasis) / 2
    assert blend.emphasis == pytest.approx(mean, abs=0.01)


def test_splices_for_the_editor_are_new_lines_made_of_the_marked_ones(paper, tmp_path):
    (path := tmp_path / "marked.txt").write_text("Pool [closed] for cleaning\nWait for [green]")
    source = {"generator": "splices", "limit": 20, "editor_share": 1}
    settings = DataSettings(marked=[str(path)], unlabelled=[source])
    (gathered,) = gather_sources(settings, paper.data, load_splits(paper.data, settings))
    assert {" ".join(text) for text in gathered.texts} == {
        "Pool closed for green",
        "Wait for cleaning",
    }


def test_lines_that_are_labelled_again_are_those_of_the_named_kinds(paper, tmp_path):
    rows = ["kind\ttokens\temphasis\tjoin", "sign\tNo entry\t1 2\t3", "quote\tBe kind\t1 2\t3"]
    (path := tmp_path / "part.tsv").write_text("\n".join(rows))
    source = {"relabel": True, "kinds": ["Sign"], "editor_share": 0.8}
    settings = DataSettings(model_labelled=[str(path)], unlabelled=[source])
    (gathered,) = gather_sources(settings, paper.data, paper.splits)
    assert (gathered.texts, gathered.editor_share) == ([["No", "entry"]], 0.8)
