import json
from itertools import pairwise

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.service.documents import samples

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


def deepgram(*channels):
    lists = (items(triples, "punctuated_word") for triples in channels)
    return {"results": {"channels": [{"alternatives": [{"words": words}]} for words in lists]}}


def amazon(triples):
    entries = []
    for text, start, end in triples:
        word = text.rstrip(".!")
        times = {"start_time": str(start), "end_time": str(end)}
        entries.append({"type": "pronunciation", "alternatives": [{"content": word}], **times})
        if word != text:
            entries.append({"type": "punctuation", "alternatives": [{"content": text[-1]}]})
    return entries


def google(triples, start="startTime", end="endTime", **more):
    words = [{"word": text, start: f"{a}s", end: f"{b}s", **more} for text, a, b in triples]
    return {"alternatives": [{"words": words}]}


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
    "assemblyai": {
        "audio_duration": 5,
        "words": items([(text, 1000 * a, 1000 * b) for text, a, b in WORDS], "text"),
    },
    "own code, in seconds": {"status": "done", "words": items(WORDS)},
    "deepgram": deepgram(WORDS),
    "deepgram with a stereo mix": deepgram(WORDS, WORDS),
    "amazon": {"results": {"items": amazon(WORDS)}},
    "google": {"results": [google(WORDS[:3]), {"alternatives": [{}]}, google(WORDS[3:])]},
    "google v2": {"results": [google(WORDS, "startOffset", "endOffset")]},
    "google's operation, with speakers": {
        "response": {"results": [google(WORDS[:3]), google(WORDS[3:]), google(WORDS, speakerTag=1)]}
    },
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


LEFT = [("Please", 1, 1.5), ("hold", 1.5, 2), ("on.", 2, 3), ("Thanks.", 20, 21)]
RIGHT = [("Fine.", 1.7, 2.6)]


@pytest.mark.parametrize(
    "transcript",
    [
        deepgram(LEFT, RIGHT),
        {"results": [google(LEFT) | {"channelTag": 1}, google(RIGHT) | {"channelTag": 2}]},
        {
            "results": {
                "channel_labels": {
                    "channels": [
                        {"channel_label": "ch_0", "items": amazon(LEFT)},
                        {"channel_label": "ch_1", "items": amazon(RIGHT)},
                    ]
                }
            }
        },
        {
            "status": "completed",
            "words": [
                {"text": word[0], "start": word[1] * 1000, "end": word[2] * 1000}
                | {"channel": "12"[word in RIGHT]}
                for word in sorted(LEFT + RIGHT, key=lambda word: word[1])
            ],
        },
    ],
)
def test_channels_keep_their_own_sentences_and_times(mark, transcript):
    assert cues(mark(json.dumps(transcript), "whisper")) == [
        (1000, 3000, "Please hold on."),
        (1700, 2600, "Fine."),
        (20000, 21000, "Thanks."),
    ]


def test_a_new_speaker_starts_a_cue_wherever_the_service_names_them(mark):
    triples = [("good", 0, 1), ("morning", 1, 2), ("hello", 2, 3)]
    numbered = deepgram(triples)
    for number, word in enumerate(numbered["results"]["channels"][0]["alternatives"][0]["words"]):
        word["speaker"] = number // 2
    turns = [
        {"speaker_label": "spk_0", "items": amazon(triples[:2])},
        {"speaker_label": "spk_1", "items": amazon(triples[2:])},
    ]
    listed = {"results": {"items": amazon(triples), "speaker_labels": {"segments": turns}}}
    for transcript in (numbered, listed):
        written = cues(mark(json.dumps(transcript), "whisper"))
        assert [text for *_, text in written] == ["good morning", "hello"]


def test_google_s_results_without_words_are_timed_by_their_ends(mark):
    results = [
        {"alternatives": [{"transcript": "Tea is ready."}], "resultEndTime": {"seconds": "2"}},
        {"alternatives": [{"transcript": " Come inside now."}], "resultEndTime": "3.500s"},
    ]
    result = mark(json.dumps({"results": results}), "whisper")
    assert cues(result) == [(0, 2000, "Tea is ready."), (2000, 3500, "Come inside now.")]
    assert result.warnings[0].code == "estimated_times"


def test_tokens_timed_without_the_silences_are_fitted_into_their_segment(mark):
    tokens = [cpp("[_BEG_]", 0, 0), cpp(" Look", 2, 3), cpp(" there.", 3, 4), cpp(" Whales!", 4, 6)]
    transcript = {"transcription": [cpp("", 70, 74) | {"tokens": tokens}]}
    assert cues(mark(json.dumps(transcript), "whisper")) == [
        (70_000, 72_000, "Look there."),
        (72_000, 74_000, "Whales!"),
    ]
    transcript["transcription"][0]["offsets"]["to"] = 90_000
    assert mark(json.dumps(transcript), "whisper").warnings[0].code == "estimated_times"


def test_a_letter_split_between_tokens_is_whole_again(mark):
    tokens = [cpp(" Z<1>", 0, 1), cpp("<2>rich", 1, 2)]
    source = json.dumps({"transcription": [{"tokens": tokens}]}).encode()
    source = source.replace(b"<1>", "ü".encode()[:1]).replace(b"<2>", "ü".encode()[1:])
    assert cues(mark(source, "whisper")) == [(0, 2000, "Zürich")]


def test_times_that_start_again_are_refused_and_small_faults_are_told(mark, refusal):
    def chunks(*starts):
        return json.dumps({"chunks": [{"text": " Go.", "timestamp": [t, t + 1]} for t in starts]})

    assert "times go back from 28.0 s to 0.0 s" in refusal(chunks(0, 28, 0, 5), "whisper")
    for source in (chunks(0, 6, 2), chunks(*[3] * 9)):
        assert mark(source, "whisper", cue_words=1).warnings[0].code == "estimated_times"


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
    assert all(end - start >= 200 for start, end, _ in written)
    assert all(cue[1] <= following[0] for cue, following in pairwise(written))
