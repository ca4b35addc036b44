"""Run the built-in recipes, and those that users have stored, at a tiny size."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import transformers

from emplite import Emphasizer
from emplite_training.cli import main
from emplite_training.data.model_labelled import lines_by_kind
from emplite_training.export.graph import build_model
from emplite_training.export.stored import load_network
from emplite_training.recipe import Recipe, load_recipe
from emplite_training.student.objectives import Objective

RELEASED = Path(__file__).with_name("released")
"""Files as release 1.0 (commit e055ff9) wrote or shipped them. They must never be changed."""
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
    command("train", *tiny("full"), *here, "--output", elsewhere / "emplite-1")
    assert_learnt_the_corpus(elsewhere / "emplite-1", joins=True)

    (labels := elsewhere / "model-labelled").mkdir()
    command("label", labels / "part-00.tsv.xz", *tiny("full"), *here)
    command("label", labels / "held-out.tsv.xz", "--held-out", *tiny("full"), *here)
    by_kind = lines_by_kind(labels / "part-00.tsv.xz")
    assert {"patterns", "quote", "written-quote", "written-short"} <= by_kind.keys()
    assert all(0 <= join <= 1 for line in by_kind["quote"] for join in line.joins[:-1])

    paths = ["--data", elsewhere, "--cache", tmp_path / "cache", "--output", tmp_path / "bundle"]
    command("train", *tiny("shipped"), *paths)
    assert_learnt_the_corpus(tmp_path / "bundle", joins=True)
    assert not list((tmp_path / "cache").glob("teacher-*"))
    manifest = Emphasizer(tmp_path / "bundle").bundle.manifest
    assert manifest.scores["rmse_short"] < 0.15
    assert 0 < manifest.training["texts"]["model_written"] < sum(map(len, by_kind.values()))


def test_the_released_distillation_recipe_runs(tiny, data, cache, tmp_path):
    paths = ["--data", data, "--cache", cache.folder, "--output", tmp_path]
    command("train", *tiny(str(RELEASED / "distilled.toml")), *paths)
    assert_learnt_the_corpus(tmp_path, joins=False)
    assert "  > The " in (tmp_path / "MODEL_CARD.md").read_text()


@pytest.mark.parametrize("name", ["distilled", "paper"])
def test_a_released_recipes_name_keeps_its_meaning(name):
    assert load_recipe(name) == load_recipe(str(RELEASED / f"{name}.toml"))


def test_the_recipe_in_the_released_manifest_loads():
    stored = json.loads((RELEASED / "emplite-1-manifest.json").read_text())["training"]["recipe"]
    assert Recipe(**stored) == load_recipe("distilled")


def test_a_bundle_that_the_release_trained_can_be_trained_further_and_described(data, tmp_path):
    shutil.copytree(RELEASED / "bundle", bundle := tmp_path / "bundle")
    network, vocabulary, recipe = load_network(bundle)
    rebuilt = build_model(network, Objective(recipe.objective), vocabulary)
    assert rebuilt == (bundle / "model.onnx").read_bytes()
    command("card", "--recipe", "paper", "--data", data, "--output", bundle)
    assert "## Phrases" in (bundle / "MODEL_CARD.md").read_text()
