import json
from itertools import pairwise

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.service.documents import samples
from tests.service.documents.readers import ffmpeg_cues

WORDS = [("We", 1.0, 1.2), ("paid", 1.2, 1.5), ("$1,500.", 1.5, 2.5), ("Wow!", 4.0, 5.0)]
PIECES = [
    (" We", 1.0, 1.2),
    (" paid", 1.2, 1.5),
    (" $1", 1.5, 2),
    (",500.", 2, 2.5),
    (" Wow!", 4, 5),
]
TEXT = "We paid $1,500. Wow!"


def items(triples, key="word"):
    return [{key: text, "start": start, "end": end} for text, start, end in triples]


def cpp(text, start, end):
    return {"text": text, "offsets": {"from": int(start * 1000), "to": int(end * 1000)}}


def spoken(text, pace=0.3):
    return json.dumps(items((w, n * pace, (n + 1) * pace) for n, w in enumerate(text.split())))


def cues(result):
    events = pysubs2.SSAFile.from_string(result.content.decode(), format_=result.type)
    return [(event.start, event.end, event.plaintext) for event in events]


VARIANTS = {
    "openai": {"text": TEXT, "segments": [{"tokens": [1], "words": items(PIECES)}]},
    "timestamped": {"text": TEXT, "segments": [{"words": items([("[*]", 0, 1), *WORDS], "text")}]},
    "whisperx": {
        "segments": [
            {"start": 1, "end": 2.5, "words": [*items(WORDS[:2]), {"word": "$1,500."}]},
            {"words": items([("Wow!", 4, float("nan"))]), "end": 5},
        ]
    },
    "hosted": {
        "text": TEXT,
        "words": items([*WORDS[:2], ("1", 1.5, 2), ("500", 2, 2.5), ("Wow", 4, 5)]),
    },
    "cpp": {
        "transcription": [
            {"tokens": [cpp("[_BEG_]", 0, 0), *(cpp(*p) for p in PIECES), cpp("[_TT_250]", 9, 9)]}
        ]
    },
    "cpp by word": {
        "transcription": [cpp(" [BLANK_AUDIO]", 0, 1), *(cpp(*piece) for piece in PIECES)]
    },
    "transformers": {"chunks": [{"text": text, "timestamp": times} for text, *times in PIECES]},
    "list": items(PIECES),
}


@pytest.mark.parametrize("to", ["srt", "vtt", "ass"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_gives_the_same_captions(mark, variant, to):
    result = mark(json.dumps(VARIANTS[variant]), "whisper", to=to, only=["$1,500"])
    assert cues(result) == [(1000, 2500, "We paid $1,500."), (4000, 5000, "Wow!")]
    assert (result.type, result.marks, result.warnings) == (to, 1, [])


def test_segments_without_word_times_get_estimates_and_a_warning(mark):
    text = " ".join(samples.sentences(2))
    result = mark(json.dumps({"segments": items([(text, 2, 12)], "text")}), "whisper")
    (start, middle, _), (_, end, _) = cues(result)
    assert (start, end) == (2000, 12000)
    assert 5000 < middle < 9000
    assert [warning.code for warning in result.warnings] == ["estimated_times"]


@pytest.mark.parametrize("to", ["srt", "vtt", "ass"])
def test_captions_are_whole_readable_and_finished(mark, tmp_path, to):
    source = samples.transcript(3)
    result = mark(source, "whisper", to=to)
    written = cues(result)
    assert " ".join(text for *_, text in written).split() == json.loads(source)["text"].split()
    for start, end, text in written:
        assert 800 <= end - start <= 7300
        assert text.count("\n") <= 1
        assert max(map(len, text.split("\n"))) <= 42
        assert "." not in text[:-1]
    assert result.marks
    assert mark(result.content, to).content == result.content
    (path := tmp_path / f"captions.{to}").write_bytes(result.content)
    assert ffmpeg_cues(path).count("-->") == len(written)


def test_short_cues_never_cut_a_phrase(mark):
    source = spoken("we saw the Golden Gate Bridge and paid 20 dollars to walk on it")
    result = mark(source, "whisper", cue_words=2, keep_together=["Golden Gate Bridge"])
    texts = [text for *_, text in cues(result)]
    assert {"Golden Gate Bridge", "20 dollars"} <= set(texts)
    assert [text for text in texts if len(text.split()) > 2] == ["Golden Gate Bridge"]


def test_a_pause_and_a_new_speaker_end_a_cue(mark):
    words = items([("and", 0, 1), ("then", 1, 2), ("it", 3, 4), ("did", 4, 5), ("what", 5, 6)])
    words[-1]["speaker"] = "B"
    assert [cue[2] for cue in cues(mark(json.dumps(words), "whisper"))] == [
        "and then",
        "it did",
        "what",
    ]


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("srt", "<\u2060i> --\u2060> {\u2060\\an8} &"),
        ("vtt", "&lt;i&gt; --&gt; {\\an8} &amp;"),
        ("ass", "<i> --> \\{\\\u2060an8\\} &"),
    ],
)
def test_speech_is_never_read_as_markup(mark, to, expected):
    assert (
        expected
        in mark(spoken(r"<i> --> {\an8} &"), "whisper", to=to, threshold=1).content.decode()
    )


times = st.none() | st.floats(0, 9)


@given(
    st.lists(
        st.tuples(st.sampled_from(["go", "New", "York.", "$5", "é", "…"]), times, times),
        max_size=30,
    ),
    st.sampled_from([None, 1, 3]),
)
def test_no_word_is_lost_and_no_cues_overlap_whatever_the_times(mark, triples, cue_words):
    triples = [("So", 0, 1), *triples]
    written = cues(mark(json.dumps(items(triples)), "whisper", cue_words=cue_words))
    assert " ".join(text for *_, text in written).split() == [text for text, *_ in triples]
    assert all(start < end for start, end, _ in written)
    assert all(cue[1] <= following[0] for cue, following in pairwise(written))
