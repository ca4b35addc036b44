import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.service.documents import samples
from tests.service.documents.readers import added, ffmpeg_cues

from emplite.documents import DocumentLimits, parse_document_options
from emplite.documents.subtitles.srt import SubRip

ASS_HEAD = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Bold
Style: Default,Arial,0
Style: Loud,Arial,-1

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""
EVERYTHING = {"threshold": 0}


def srt(*texts):
    return "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n\n"
        for n, text in enumerate(texts)
    )


def vtt(*texts):
    return "WEBVTT\n\n" + re.sub(r"(:\d\d),", r"\1.", srt(*texts))


def ass(*texts, style="Default"):
    return ASS_HEAD + "".join(
        f"Dialogue: 0,0:00:{n:02}.00,0:00:{n:02}.90,{style},Ann,0,0,0,,{text}\n"
        for n, text in enumerate(texts)
    )


def test_a_phrase_that_runs_across_cues_and_lines_is_marked_on_each(marked):
    result = marked(srt("We flew to New", "York\nCity today"), "srt", only=["New York City"])
    assert result == srt("We flew to <b>New</b>", "<b>York</b>\n<b>City</b> today")


def test_a_sentence_runs_on_until_a_long_pause_or_a_change_of_speaker(emphasizer):
    source = srt("AL: one", "AL: two", "BO: three", "- four\n- five", "six", "seven")
    source = source.replace("00:00:05", "00:00:09")
    options = parse_document_options({"type": "srt"})
    document = SubRip(source, options, DocumentLimits(), emphasizer.scorer)
    read = "".join(segment.joint + segment.text for segment in document.read() if segment)
    assert read.split("\n\n") == ["one two", "three", "four", "five six", "seven"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NARRATOR: Run", "NARRATOR: <b>Run</b>"),
        ("MAN 2 (ON RADIO):\nRun", "MAN 2 (ON RADIO):\n<b>Run</b>"),
        ("Ann Lee: Run", "Ann Lee: <b>Run</b>"),
        ("Dr. Ana de Sá (Acme): Run", "Dr. Ana de Sá (Acme): <b>Run</b>"),
        ("ana.sa: Run", "ana.sa: <b>Run</b>"),
        (">> HOST: Run", ">> HOST: <b>Run</b>"),
        ("- [door slams]\n- Run", "- [door slams]\n- <b>Run</b>"),
        ("(soft music\nplaying) Run *sighs*", "(soft music\nplaying) <b>Run</b> *sighs*"),
        (r"{\an8}<i>Run</i>", r"{\an8}<i><b>Run</b></i>"),
        ("快跑\nRun", "快跑\n<b>Run</b>"),
        ("Caf&eacute;", "<b>Caf&eacute;</b>"),
        ("Run <b>now</b>", "Run <b>now</b>"),
        ("1984", "<b>1984</b>"),
        ("old sailor: Run", "old sailor: <b>Run</b>"),
        ("Kim's iPad (2): Run", "Kim's iPad (2): <b>Run</b>"),
        ("Hurry. Ann Lee: Run", "<b>Hurry</b>. Ann Lee: <b>Run</b>"),
        ("hurry GUARD 2: run", "<b>hurry</b> GUARD 2: <b>run</b>"),
        ("(sighs) ann: Run", "(sighs) ann: <b>Run</b>"),
        ("TYRES SCREECH\nRun", "TYRES SCREECH\n<b>Run</b>"),
        ("SHE LAUGHS Run", "SHE LAUGHS <b>Run</b>"),
        ("RUN!\nHurry", "<b>RUN</b>!\n<b>Hurry</b>"),
        ("call\nNASA", "<b>call</b>\n<b>NASA</b>"),
        (r"\h\hRun\h\Nhide", r"\h\h<b>Run</b>\h\N<b>hide</b>"),
    ],
)
def test_only_speech_is_marked(marked, text, expected):
    assert marked(srt(text, "[end]"), "srt", **EVERYTHING) == srt(expected, "[end]")


def bold(text):
    return " ".join(re.findall("<b>(.*?)</b>", text)).split()


@pytest.mark.parametrize(
    ("texts", "spoken"),
    [
        (["(engine roars,", "gulls cry and", "waves break) Jump", "Swim"], "Jump Swim"),
        (["WE SAIL", "TONIGHT"], "WE SAIL TONIGHT"),
        (["the man in grey: jump", "the man in grey: swim"], "jump swim"),
        (["Al: jump", "Bo: swim", "the back of the room: dive"], "jump swim dive"),
        (["Mary Lou: jump", "swim, Mary Lou: dive. BELL RINGS"], "jump swim dive"),
        (["dr. lin: jump - Guest 2: swim", "*yawns* dive"], "jump swim dive"),
        (["Sell it\n卖掉 Model S Plaid", "Buy it\n买 new Apple Watch"], "Sell it Buy it"),
        (["my plan is simple: jump"], "my plan is simple jump"),
        (["Jump\n10:15:00 -> dive", "Swim"], "Jump 10:15:00 dive Swim"),
    ],
)
def test_the_rest_of_the_file_tells_what_a_line_is(marked, texts, spoken):
    assert bold(marked(srt(*texts), "srt", **EVERYTHING)) == spoken.split()


ENGLISH = ["The shop opens at ten", "Bring your own bag", "Perfect", "Fresh fish costs less today"]
TRANSLATIONS = {
    "es": ["La tienda abre a las diez", "Trae tu propia bolsa", "Perfecto", "Hoy cuesta menos"],
    "fi": ["Kauppa aukeaa kymmeneltä", "Tuo oma kassi", "Täydellistä", "Kala on halvempaa"],
    "ru": ["Магазин откроется в 10", "Возьмите сумку IKEA", "OK", "Рыба сегодня дешевле"],
}


@pytest.mark.parametrize("layout", ["{0}\n{1}", "{1}\n{0}"])
@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_beside_the_english_is_left_alone(mark, language, layout):
    source = srt(*map(layout.format, ENGLISH, TRANSLATIONS[language]))
    result = mark(source, "srt", **EVERYTHING)
    assert bold(result.content.decode()) == " ".join(ENGLISH).split()
    assert [warning.code for warning in result.warnings] == ["not_english"]


@pytest.mark.parametrize(
    "timing",
    [
        "00:00:01,000 -> 00:00:01,900",
        "00:00:0x,000 --> 00:00:01,900",
        "00:00:01,000 00:00:01,900",
        "00:00:01,000 --> ",
        "00:00:01,000 --> 00:00:00,900",
    ],
)
def test_a_cue_with_a_broken_time_is_left_alone(mark, timing):
    source, expected = (
        srt(word, "Hide", word).replace("00:00:01,000 --> 00:00:01,900", timing)
        for word in ("Run", "<b>Run</b>")
    )
    result = mark(source, "srt", **EVERYTHING)
    assert result.content.decode() == expected
    [warning] = result.warnings
    assert (warning.code, warning.message[:7]) == ("broken_cue", "Line 6:")


def test_a_broken_dialogue_is_left_alone_unless_all_are(mark, refusal):
    result = mark(ass("run") + "Dialogue: 0,run", "ass", only=["run"])
    assert result.content.decode() == ass(r"{\b1}run{\b}") + "Dialogue: 0,run"
    assert [warning.code for warning in result.warnings] == ["broken_cue"]
    assert "line 11: the timing is damaged" in refusal(ass() + "Dialogue: 0,run", "ass")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\n\n" + text,
        lambda text: text.rstrip(),
        lambda text: re.sub(r"(?m)^\d+\n", "", text),
        lambda text: re.sub(r",\d\d\d", "", text),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", " \n"),
    ],
)
def test_loosely_written_srt_gets_the_same_marks(marked, save):
    source = srt("Run", "[wind]", "Faster")
    expected = srt("<b>Run</b>", "[wind]", "<b>Faster</b>")
    assert marked(save(source), "srt", **EVERYTHING) == save(expected)


@pytest.mark.parametrize(
    ("codec", "start", "named"),
    [
        ("utf-8", "\ufeff", None),
        ("utf-16-le", "\ufeff", None),
        ("utf-16-be", "\ufeff", None),
        ("utf-32-be", "\ufeff", None),
        ("utf-16-le", "", "utf-16"),
        ("cp1252", "", "windows-1252"),
    ],
)
def test_the_encoding_is_kept(mark, codec, start, named):
    source, expected = (start + srt(f"It’s the {word}") for word in ("café", "<b>café</b>"))
    result = mark(source.encode(codec), "srt", only=["café"], encoding=named)
    assert result.content == expected.encode(codec)
    assert result.content.decode(result.media_type.partition("charset=")[2]) == expected


def test_webvtt_keeps_all_that_is_not_a_cue(marked):
    source = (
        "WEBVTT run\n\nSTYLE\n::cue(run) { color: red }\n\nREGION\nid:run\n\n"
        "run\n00:01.000 --> 00:02.000 region:run\n<v Run>%s</v>\n\nNOTE run\n\n"
        "00:03.000 --> 00:04.000\n\nrun\n00:05.000 --> 00:06.000\n<c.run>%s</c>\n"
    )
    expected = source % ("<b>run</b>", "<b>run</b>")
    assert marked(source % ("run", "run"), "vtt", only=["run"]) == expected


@pytest.mark.parametrize("blank", [" ", ""])
def test_rolling_captions_keep_a_line_s_emphasis(marked, blank):
    lines = samples.sentences(6)
    cues = []
    for before, line in zip([blank, *lines], lines, strict=False):
        first, *rest = line.split()
        timed = first + "".join(f"<00:00:00.500><c> {word}</c>" for word in rest)
        cues += [f"{before}\n{timed}", f"{line}\n{blank}"]
    result = re.sub(r"<[\d:.]+>|</?c>", "", marked(vtt(*cues), "vtt")).replace("</b> <b>", " ")
    shown = [line for line in result.splitlines() if " " in line.strip() and "-->" not in line]
    assert "<b>" in result
    assert len(shown) == 3 * len(lines) - 1
    assert len(set(shown)) == len(lines)


def test_a_line_that_grows_and_a_refrain_keep_their_emphasis(marked):
    refrain = "Golden rivers carry us home."
    source = srt("Golden rivers", refrain, "They sing a magnificent anthem called", refrain)
    first, grown, *_, again = re.findall(r"900\n(.*)", marked(source, "srt", top_m=1))
    assert "<b>" in grown
    assert grown.startswith(first)
    assert again == grown


def test_a_film_has_no_long_bare_stretch_and_some_bare_cues(marked):
    # No long line comes twice, since a refrain keeps the marks that it had, or none.
    sentences = (sentence.split(" ", 2) for sentence in dict.fromkeys(samples.sentences(25)))
    lines = [line for first, second, rest in sentences for line in (f"{first} {second}", rest)]
    cues = re.findall(r"--> .*\n((?:.+\n)+)", marked(srt(*lines), "srt"))
    assert len(cues) == len(lines)
    pattern = "".join("x" if "<b>" in cue else "." for cue in cues)
    assert "." in pattern
    assert "." * 9 not in pattern


def test_top_m_counts_in_each_sentence(mark):
    source = srt("We sold the old", "boat at last.", "Now we are free.", "What a day!")
    assert mark(source, "srt", top_m=1).marks == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"{run}Go,\Nrun\hon", r"{run}Go,\N{\b1}run{\b}\hon"),
        (r"{\p1}run 0 0{\p0}run", r"{\p1}run 0 0{\p0}{\b1}run{\b}"),
        (r"{\k9}we {\k9}ru{\k9}n {\k9}on", r"{\k9}we {\k9}{\b1}ru{\b}{\k9}{\b1}n {\b}{\k9}on"),
        (r"{\k9}we run {\k9}on", r"{\k9}we run {\k9}on"),
        (r"\run, then { run", r"\run, then { run"),
        (r"{\bord2\blur1\be1}run", r"{\bord2\blur1\be1}{\b1}run{\b}"),
        (r"{\b300}run on", r"{\b300}{\b1}run{\b300} on"),
        (r"{\rLoud}run {\r}run", r"{\rLoud}run {\r}{\b1}run{\b}"),
    ],
)
def test_ass_tags(marked, text, expected):
    comment = "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,run\n"
    assert marked(ass(text) + comment, "ass", only=["run"]) == ass(expected) + comment


@pytest.mark.parametrize(
    ("kind", "source", "expected"),
    [
        ("srt", srt("we run"), srt('we <b><font color="#FFD166">run</font></b>')),
        ("srt", srt("<b>we run</b>"), srt('<b>we <font color="#FFD166">run</font></b>')),
        ("vtt", vtt("we run"), vtt("we <b><c.yellow.colorFFD166>run</c></b>")),
        ("ass", ass("we run"), ass(r"we {\b1\c&H66D1FF&}run{\b\c}")),
        ("ass", ass(r"{\1c&HFF&}run"), ass(r"{\1c&HFF&}{\b1\c&H66D1FF&}run{\b\1c&HFF&}")),
        ("ass", ass("we run", style="Loud"), ass(r"we {\c&H66D1FF&}run{\c}", style="Loud")),
    ],
)
def test_color(marked, kind, source, expected):
    assert marked(source, kind, only=["run"], color="#ffd166") == expected


def test_a_bold_style_is_left_alone_with_a_hint(mark):
    source = ass("we run", style="Loud")
    result = mark(source, "ass", only=["run"])
    assert result.content.decode() == source
    assert [warning.code for warning in result.warnings] == ["already_bold", "nothing_marked"]


def test_an_unknown_style_is_the_default_one(marked):
    source = ass("we run on", style="Missing").replace("Default,Arial,0", "Default,Arial,-1")
    expected = source.replace("run", r"{\c&H66D1FF&}run{\c}")
    assert marked(source, "ass", only=["run"], color="#FFD166") == expected


def test_another_language_is_left_alone_with_a_warning(mark):
    result = mark(srt("Wir fahren übermorgen gemeinsam ans Meer,", "obwohl es regnet."), "srt")
    assert result.marks == 0
    assert result.warnings[0].code == "not_english"


@pytest.mark.parametrize("markers", [("[[", "]]"), ("*", "*"), ("<u>", "</u>"), ("→", "")])
def test_markers_are_not_added_twice(marked, markers):
    source = samples.subtitles(2)[0].decode()
    assert added(source, marked(source, "srt", markers=markers), set(markers) - {""})


@pytest.mark.full
@pytest.mark.parametrize("color", [None, "#FFD166"])
@pytest.mark.parametrize("write", [srt, vtt, ass])
def test_ffmpeg_reads_the_same_cues(mark, tmp_path, write, color):
    source, kind = write(*samples.sentences(4)), write.__name__
    (before := tmp_path / f"before.{kind}").write_text(source)
    (after := tmp_path / f"after.{kind}").write_bytes(mark(source, kind, color=color).content)
    assert after.read_text() != source
    assert ffmpeg_cues(after) == ffmpeg_cues(before)
    assert ffmpeg_cues(after).count("-->") == 4


_PIECES = [
    *"New York sale don't $5 50% café 🔥 ♪ ANN: [ ] ( ) - . , < > & { } \\ * 7".split(" "),  # noqa: SIM905
    *["<i>", "</i>", "<b>", "</b>", "&amp;", r"{\k5}", r"{\b1}", r"{\p1}", r"\N", "\n"],
    *[" "] * 12,
]
cue_texts = st.lists(
    st.lists(st.sampled_from(_PIECES), max_size=12).map("".join), min_size=1, max_size=5
)


@settings(max_examples=80)
@given(
    cue_texts,
    st.sampled_from([srt, vtt, ass]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([0.3, 1]),
)
def test_only_marks_are_added_and_only_once(marked, texts, write, line_end, density):
    source, kind = write(*texts, *texts).replace("\n", line_end), write.__name__
    marks = (r"{\b1}", r"{\b}") if kind == "ass" else ("<b>", "</b>")
    added(source, marked(source, kind, density=density), marks)
