"""A tiny made-up corpus in which nouns draw the emphasis, and tiny transformers."""

import gzip
import random
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
import torch
import transformers

from emplite_training.cache import Cache
from emplite_training.pipeline import Pipeline
from emplite_training.recipe_reading import load_recipe

WORDS = {
    "DT": ["the", "a", "this"],
    "JJ": ["big", "new", "warm", "quiet"],
    "NN": ["sale", "garden", "music", "coffee", "river", "party"],
    "VBZ": ["starts", "needs", "makes"],
}
MARKS = {"DT": 0, "JJ": 4, "NN": 8, "VBZ": 2, ".": 0}
POOL_KINDS = [
    "poster",
    "slogan",
    "promo",
    "quote",
    "slide",
    "headline",
    "social",
    "chat",
    "general",
]
RECIPE = """
name = "tiny"
[data]
glove = "glove/glove.6B.50d.top50k.txt.gz"
slides = ["cad21/train-p1.txt"]
teacher_share = 0.2
imitations = 30
unlabelled = [
    {{ path = "lines.txt", imitations = 30 }},
    {{ generator = "patterns", limit = 20 }},
    {{ generator = "swaps", limit = 20 }},
    {{ generator = "splices", limit = 20 }},
]
[writer]
model = "{language_model}"
epochs = 4
learning_rate = 0.01
batch_tokens = 256
[[teachers]]
encoder = "{encoder}"
seeds = [1, 2]
epochs = 2
frozen_layers = 0
learning_rate = 5e-3
batch_tokens = 64
ranking_weight = 0.1
join_weight = 0.5
[network]
word_start = "teacher"
word_size = 8
lstm_layers = 2
repeat_size = 2
self_attention_size = 4
join_size = 4
[objective]
state_weight = 0.1
ranking_weight = 0.1
[augment]
hide_case = 0.2
hide_tags = 0.2
strip_punctuation = 0.2
[fit]
epochs = 4
batch_tokens = 64
optimizer = "muon"
learning_rate = 0.01
decay = true
"""


def sentence(rng):
    tags = ["DT", "JJ", "NN", "VBZ", "DT", *["JJ"] * rng.randrange(3), "NN"]
    return [(rng.choice(WORDS[tag]), tag) for tag in tags] + [(".", ".")]


def edited(seed):
    """The editor, unlike the readers, bolds the verb."""
    words = [f"[{word}]" if tag == "VBZ" else word for word, tag in sentence(random.Random(seed))]
    return " ".join(words)


def marks(tag):
    """The first readers mark the most words."""
    return "|".join("B" if reader < MARKS[tag] else "O" for reader in range(9))


def block(prefix, words, with_tags=True):
    return "".join(
        f"{prefix}{index}\t{word}\t{marks(tag)}\t0|0|9\t{MARKS[tag] / 9}\t{tag * with_tags}\t \n"
        for index, (word, tag) in enumerate(words)
    )


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("data"), random.Random(0)
    for name, count in (("train", 120), ("dev", 20)):
        blocks = [block(f"{'SQ'[n % 2]}_{n}_", sentence(rng)) for n in range(count)]
        (folder / f"{name}.txt").write_text("\n".join(blocks))
    slides = [
        "".join(block(f"S-{n}-{line}-", sentence(rng), False) for line in range(2))
        for n in range(30)
    ]
    (folder / "cad21").mkdir()
    (folder / "cad21/train-p1.txt").write_text("\n".join(slides[:25]))
    (folder / "cad21/train-p2.txt").write_text("\n".join(slides[25:]))
    lines = [" ".join(word for word, _ in sentence(rng)) for _ in range(40)]
    (folder / "lines.txt").write_text("\n".join(lines))
    (folder / "marked.txt").write_text("\n".join(["# sign", *map(edited, range(150))]))
    (folder / "glove").mkdir()
    with gzip.open(folder / "glove/glove.6B.50d.top50k.txt.gz", "wt") as file:
        for word in (word for words in WORDS.values() for word in words):
            print(word, *(rng.gauss() for _ in range(50)), file=file)
    (folder / "pool").mkdir()
    with gzip.open(folder / "pool/pool.tsv.gz", "wt") as file:
        print("kind", "text", sep="\t", file=file)
        for kind in POOL_KINDS * 20:
            print(kind, " ".join(word for word, _ in sentence(rng)), sep="\t", file=file)
    return folder


@pytest.fixture(autouse=True)
def usual_floats():
    """Training flushes tiny floats to zero, under which later tests' Hypothesis refuses to run."""
    yield
    torch.set_flush_denormal(False)


@pytest.fixture
def mirror(data):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=data)) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def paper(data, cache):
    return Pipeline(load_recipe("paper", ["fit.epochs=2"]), data, cache)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "."]
    vocabulary = special + [word for words in WORDS.values() for word in words]
    ids = {word: number for number, word in enumerate(vocabulary)}
    transformers.BertTokenizer(vocab=ids).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(ids), num_hidden_layers=2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def language_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("language_model")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *"0123456"]
    vocabulary = special + [word for words in WORDS.values() for word in words]
    ids = {word: number for number, word in enumerate(vocabulary)}
    transformers.BertTokenizer(vocab=ids, eos_token="[SEP]").save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.GPT2Config(vocab_size=len(ids), n_embd=32, n_layer=1, n_head=2)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def recipe_file(data, encoder, language_model):
    recipe = RECIPE.format(encoder=encoder, language_model=language_model)
    (path := data / "tiny.toml").write_text(recipe)
    return str(path)


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    torch.set_num_threads(1)
    return Cache(tmp_path_factory.mktemp("cache"))
