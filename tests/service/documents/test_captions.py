"""New captions: where cues are cut, how they look, and what subtitles keep when converted."""

import json
import re

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.service.documents import samples
from tests.service.documents.readers import ffmpeg_cues
from tests.service.documents.test_real_files import FILES
from tests.service.documents.test_subtitles import ENGLISH, TRANSLATIONS, ass, cue_texts, srt, vtt
from tests.service.documents.test_transcripts import cues, items

from emplite.selection.lexicon import FUNCTION_WORDS

REEL = {"to": "ass", "cue_words": 3, "every_cue": True, "karaoke": True}


def spoken(text, pace=0.3):
    return json.dumps(items((w, n * pace, (n + 1) * pace) for n, w in enumerate(text.split())))


def texts(result):
    return [text for *_, text in cues(result)]


def codes(result):
    return [warning.code for warning in result.warnings]


@pytest.mark.parametrize("to", ["srt", "vtt", "ass"])
def test_captions_are_whole_readable_and_finished(mark, to):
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


def test_short_cues_keep_a_term_and_a_figure_whole(mark):
    source = spoken("we saw old Golden Gate Bridge and paid 20 dollars yesterday evening")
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


def assert_publishable(result, words):
    written = cues(result)
    assert " ".join(texts(result)).split() == words
    for start, end, text in written:
        assert end - start >= 200
        assert len(text.split()) <= 5
        assert text.lower().strip(".,") not in FUNCTION_WORDS
    assert result.content.count(b"\\k") == len(words)
    assert len({change.place for change in result.changes}) >= 0.7 * len(written)


def test_a_reel_has_every_word_no_flash_and_mostly_highlighted_cues(mark):
    transcript = samples.transcript(2)
    subtitles = re.sub(b"</?b>", b"", mark(transcript, "whisper").content)
    reels = mark(transcript, "whisper", **REEL), mark(subtitles, "srt", **REEL)
    for reel in reels:
        assert_publishable(reel, json.loads(transcript)["text"].split())
    assert list(map(codes, reels)) == [[], ["estimated_times"]]


@pytest.mark.full
@pytest.mark.parametrize(
    ("path", "kind"), [file for file in FILES if file.id.endswith(("words.json", "welcome.srt"))]
)
def test_a_reel_of_a_real_talk(mark, path, kind):
    source = path.read_text("utf-8-sig")
    said = json.loads(source)["text"] if kind == "whisper" else re.sub(r".*\n.*-->.*", "", source)
    assert_publishable(mark(source, kind, **REEL), said.split())


@pytest.mark.full
@pytest.mark.parametrize("to", ["srt", "vtt", "ass"])
def test_ffmpeg_reads_every_cue(mark, tmp_path, to):
    result = mark(samples.transcript(2), "whisper", **REEL | {"to": to, "karaoke": to != "srt"})
    (path := tmp_path / f"reel.{to}").write_bytes(result.content)
    assert ffmpeg_cues(path).count("-->") == len(re.findall(rb"-->|Dialogue:", result.content)) > 9


@pytest.mark.parametrize("small", ["and", "in", "—"])
def test_a_small_word_between_two_pauses_joins_a_neighbour(mark, small):
    words = items([("rain", 0, 0.5), ("fell", 0.5, 1), (small, 2, 2.2), ("autumn", 3.2, 4)])
    written = texts(mark(json.dumps(words), "whisper", cue_words=3))
    assert len(written) == 2
    assert small not in written


def test_words_too_quick_to_be_seen_alone_share_a_cue(mark):
    slow, quick = (spoken("dogs chase red balls", pace) for pace in (0.4, 0.15))
    assert len(texts(mark(slow, "whisper", cue_words=1))) == 4
    assert texts(mark(quick, "whisper", cue_words=1))[0].startswith("dogs chase")


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("ass", r"{\k30}DOGS {\k30}{\b1}RUN,{\b} {\k30}CATS {\k30}NAP"),
        ("vtt", "DOGS <00:00:00.300><b>RUN</b>, <00:00:00.600>CATS <00:00:00.900>NAP"),
    ],
)
def test_karaoke_and_capitals_go_with_the_marks(mark, to, expected):
    options = {"to": to, "karaoke": True, "uppercase": True, "only": ["run"]}
    result = mark(spoken("dogs run, cats nap"), "whisper", **options)
    assert expected + "\n" in result.content.decode()
    assert [(change.place, change.text) for change in result.changes] == [("cue 1", "run")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"bold": False, "fontsize": 64, "alignment": 2}),
        ({"cue_words": 3}, {"bold": True, "borderstyle": 1, "marginv": 540}),
        ({"cue_words": 3, "look": "plain"}, {"bold": False}),
        ({"look": "box", "position": "top"}, {"borderstyle": 3, "alignment": 8}),
        ({"font": "Impact", "font_size": 120}, {"fontname": "Impact", "fontsize": 120}),
    ],
)
def test_looks(mark, options, expected):
    written = mark(spoken("dogs run"), "whisper", to="ass", only=["run"], **options).content
    style = pysubs2.SSAFile.from_string(written.decode()).styles["Default"]
    assert {name: getattr(style, name) for name in expected} == expected
    assert (rb"\c&H66D1FF&}run" in written) == style.bold  # on bold text, only a colour shows


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("html", {"cue_words": 3}, "only for the types srt, vtt, ass, whisper"),
        ("srt", {"karaoke": True}, "set `to` to ass or vtt"),
        ("vtt", {"look": "box"}, "only for ASS"),
        ("ass", {"font": "Arial,9\nStyle"}, "one font"),
    ],
)
def test_an_option_that_could_do_nothing_is_refused(refusal, kind, options, cause):
    assert cause in refusal("x", kind, **options)


@pytest.mark.parametrize(("write", "to"), [(srt, "vtt"), (srt, "ass"), (vtt, "srt"), (ass, "srt")])
def test_another_type_keeps_the_cues_as_they_are(mark, write, to):
    line_break = r"\N" if write is ass else "\n"
    source = write(f"ANN: Run{line_break}[door slams]", "- Run")
    result = mark(source, write.__name__, to=to, only=["run", "door", "Ann"])
    assert cues(result) == [(0, 900, "ANN: Run\n[door slams]"), (1000, 1900, "- Run")]
    assert [change.text for change in result.changes] == ["Run", "Run"]
    assert codes(result) == ["styles_dropped"] * (write is ass)


def test_the_author_s_bold_and_italics_come_along(mark):
    result = mark(srt("<i>dogs often</i> <b>run</b>"), "srt", to="ass", cue_words=3, threshold=0)
    assert r",,{\i1}dogs often{\i0} {\b1\c&H66D1FF&}run{\b\c}" in result.content.decode()


def test_a_cue_with_a_broken_time_keeps_its_words(mark):
    source = srt("One.", "Two.", "Three.").replace("00:00:01,000 -->", "00:00:01,000 ->")
    result = mark(source, "srt", to="vtt")
    assert [(start, text) for start, _, text in cues(result)] == [
        (0, "One."),
        (900, "Two."),
        (2000, "Three."),
    ]
    assert codes(result)[0] == "broken_cue"


def test_rolling_captions_give_each_word_once_with_its_own_time(mark):
    source = vtt(
        "Dogs<00:00:00.500><c> bark.</c>",
        "Dogs bark.\nCats<00:00:01.300><c> purr.</c>",
        "Cats purr.\nOwls<00:00:02.700><c> hoot.</c>",
    )
    result = mark(source, "vtt", cue_words=1, threshold=0)
    assert [(start, text) for start, _, text in cues(result)] == list(
        zip(
            [0, 500, 1000, 1300, 2000, 2700],
            ["Dogs", "bark.", "Cats", "purr.", "Owls", "hoot."],
            strict=True,
        )
    )
    assert codes(result) == []


def test_a_line_that_is_said_twice_is_kept_twice(mark):
    assert (
        texts(mark(srt("Go home.", "Go home.", "Go home."), "srt", cue_words=2)) == ["Go home."] * 3
    )


def test_karaoke_syllables_time_their_words(mark):
    result = mark(ass(r"{\k20}gol{\k30}den {\k40}fields"), "ass", to="srt", cue_words=1)
    assert [(start, text) for start, _, text in cues(result)] == [(0, "golden"), (500, "fields")]


def test_a_translation_gets_cues_of_its_own(mark):
    source = srt(*map("{}\n{}".format, ENGLISH, TRANSLATIONS["ru"]))
    result = mark(source, "srt", cue_words=3, threshold=0)
    events = pysubs2.SSAFile.from_string(result.content.decode(), "srt", keep_html_tags=True)
    marked = [re.sub("</?b>", "", event.text) for event in events if "<b>" in event.text]
    assert " ".join(marked) == " ".join(ENGLISH)


@settings(max_examples=60)
@given(cue_texts, st.sampled_from([srt, vtt, ass]), st.sampled_from([None, 1, 3]))
def test_converting_keeps_the_letters_whatever_the_markup(mark, lines, write, cue_words):
    source = write("Start", *(f"x{number} {line}" for number, line in enumerate(lines)))
    kept, cut = (
        mark(
            source, write.__name__, to="vtt", uppercase=True, density=1, **options
        ).content.decode()
        for options in ({}, {"cue_words": cue_words, "karaoke": True})
    )
    kept, cut = (re.sub(r".*-->.*|<.*?>", "", text).split() for text in (kept, cut))
    assert sorted(kept) == sorted(cut)
    assert {f"X{number}" for number in range(len(lines))} <= set(kept)
