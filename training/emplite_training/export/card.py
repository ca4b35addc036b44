"""Generate a bundle's model card from its manifest."""

from emplite import Emphasizer
from emplite.model.bundle import MANIFEST_FILE, Manifest
from emplite_training.recipe import Recipe

CARD_FILE = "MODEL_CARD.md"

_SCORE_NAMES = {
    "dev_posters": "Dev, posters",
    "dev_quotes": "Dev, quotes",
    "dev_capitals": "Dev in CAPITALS",
    "dev_lower_case": "Dev in lower case",
    "dev_title_case": "Dev in Title Case",
    "dev_as_text": "Dev sent as ordinary `text`",
    "dev_no_tags": "Dev with no POS tags given",
    "teacher_dev": "Dev, the teacher",
    "holdout": "Held-out part of train",
    "teacher_holdout": "Held-out part of train, the teacher",
    "slides": "Held-out slide lines",
    "teacher_slides": "Held-out slide lines, the teacher",
    "slides_word_length": "Held-out slide lines, word length alone",
}
_CHECK_NAMES = {
    "dev_calibration_error": "Mean gap between probability and share of readers, over ten bins",
    "dev_tokenizer_agreement": "Texts whose corpus tokens come back exactly from ordinary spelling",
    "dev_tagger_accuracy": "Tokens tagged as in the corpus, in any letter case",
}


def model_card(manifest: Manifest, recipe: Recipe, emphasizer: Emphasizer, notes: str) -> str:
    """In `notes`, a line that starts with "? " is replaced by the model's markup of its text."""
    bundle, network, scores = emphasizer.bundle, recipe.network, manifest.scores
    texts = manifest.training["texts"]
    matches = ", ".join(f"{v:.3f}" for name, v in scores.items() if name.startswith("dev_match"))
    meaning = (
        "the share of readers who would emphasise it"
        if recipe.objective.labels == "probability"
        else f"a score that ranks it (fitted to {recipe.objective.labels} labels, so not a share)"
    )
    lines = [
        f"# {manifest.name}",
        "",
        f"For each word of a short English text, this model estimates {meaning}. `emplite-train` "
        f"generates this card; `{MANIFEST_FILE}` holds the full recipe and the data's hashes.",
        "",
        f"It is a {network.lstm_layers}-layer BiLSTM of {network.lstm_size} units over "
        f"{len(bundle.runtime.vocabulary):,} words. The ONNX file, with int8 weights and its "
        f"vocabulary, is {bundle.model_bytes:,} bytes; with the tagger, {bundle.total_bytes:,}.",
        "",
        "## Scores",
        "",
        "The mean of Match_1 to Match_4, for the exported file through the service's code. Dev "
        f"({texts['dev']} texts) was not trained on, stopped on or chosen by. Its Match_m are "
        f"{matches}.",
        "",
        "| Texts | Score |",
        "|---|---|",
        f"| **Dev**, with its 95% bootstrap interval | **{scores['dev']:.3f}** "
        f"({scores['dev_low']:.3f} to {scores['dev_high']:.3f}) |",
        *_rows(_SCORE_NAMES, scores),
        "",
        "| Other checks on dev | |",
        "|---|---|",
        *_rows(_CHECK_NAMES, scores),
        "",
        "## Labels",
        "",
        "| Texts | Trained on | Held out | Labelled by |",
        "|---|---|---|---|",
        f"| Short texts | {texts['labelled']:,} | {texts['holdout']:,} | Crowd workers, for "
        "Shirani et al., SemEval-2020 Task 10 (no licence stated)"
        + ("; and the recipe's own labelled files |" if recipe.data.labelled else " |"),
    ]
    if texts["slide_lines"]:
        lines.append(
            f"| Slide lines | {texts['slide_lines']:,} | {texts['slides_holdout']:,} | Crowd "
            "workers, for Shirani et al., AAAI-21 CAD21 (no licence stated) |"
        )
    if texts["model_labelled"]:
        teachers = " and ".join(f"`{teacher.encoder}`" for teacher in recipe.teachers)
        lines.append(
            f"| Other lines | {texts['model_labelled']:,} | | Model-labelled, by {teachers} "
            "fine-tuned on the rows above |"
        )
    if written := texts.get("model_written"):
        lines += [
            "",
            f"Of the other lines, {written:,} were also written by a model: "
            f"`{recipe.writer.model}`, fine-tuned on the training texts.",
        ]
    if recipe.data.glove:
        lines += [
            "",
            "Word vectors draw on GloVe (Pennington, Socher and Manning, 2014; PDDL 1.0).",
        ]
    if notes:
        lines += ["", *(_with_example(line, emphasizer) for line in notes.splitlines())]
    return "\n".join(lines) + "\n"


def _rows(names: dict[str, str], scores: dict[str, float]) -> list[str]:
    return [f"| {title} | {scores[name]:.3f} |" for name, title in names.items() if name in scores]


def _with_example(line: str, emphasizer: Emphasizer) -> str:
    if not line.startswith("? "):
        return line
    return f"  > {emphasizer.emphasize(line[2:], format='markdown').formatted}"
