import html5lib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.service.documents.readers import MARKS, added


# "SALE" stands for the word where it must be marked; "sale" must be left as it is.
@pytest.mark.parametrize(
    "source",
    [
        "<!doctype html><title>sale</title><meta content=sale><p>SALE",
        "<script>if (a<b) '<p>sale'</script><style>sale {}</style><textarea>sale</textarea>SALE",
        "<!-- sale --><!--[if mso]><p>sale<![endif]--><![if !vml]>SALE<![endif]>",
        "<h2>sale</h2><pre>sale</pre><p><code>a <i>sale</i></code> SALE<button>sale</button>",
        "<table><tr><th>sale<td>SALE<tr><td>SALE</table><select><option>sale</select>",
        "<img alt='a > sale' title=\"sale\"><svg><text>sale</text><path/></svg><svg/>SALE",
        "<p>{{ sale }} {% if a<b and sale %}SALE{% endif %} {{{sale}}} <%= sale %> <?php sale ?>",
        "<p>${sale} {sale} *|sale|* %%sale%% [sale name] {{!-- sale }} sale --}} SALE",
        '<a href="{{ url "a>" sale }}" {% if a > sale %}x{% endif %}>SALE</a>',
        '<p hidden>sale<p>SALE<div style="display: none"><div></div>sale</div>SALE',
        "<style>.a{display:none} @media print{.b{display:none}}</style>"
        "<p class='x a'>sale</p><p class=b>SALE</p>",
        "<style>.c1{font-weight:700}</style><b style='font-weight:normal'>SALE"
        "<span class=c1> sale</span></b> <B>sale</B>",
        "---\n\ntitle: sale\n---\n<?xml:namespace sale /><p>{ SALE</p><pre>} sale</pre>",
        "<p style='max-height:0px'>sale<p style='opacity: 0'>sale<p style='opacity:0.9'>SALE",
        "<p>1 < 2 & AT&T SALE&nbsp;<p>SALE <unclosed sale",
    ],
)
def test_only_visible_prose_is_marked(marked, source):
    expected = source.replace("SALE", "<strong>sale</strong>")
    assert marked(source.replace("SALE", "sale"), "html", only=["sale"]) == expected


def test_marks_nest_with_the_markup(marked):
    result = marked("<p>Try Ben &amp; <i>Jerry&#39;s\n today</i>", "html", only=["Ben & Jerry's"])
    assert result == "<p>Try <strong>Ben &amp;</strong> <i><strong>Jerry&#39;s</strong>\n today</i>"


def test_a_paragraph_with_bold_is_left_alone(marked):
    source = "<p>The author chose <b>this</b>, so no more.</p><p>Here, though, %s.</p>"
    result = marked(source % "yes", "html", threshold=0, never=["here", "though"])
    assert result == source % "<strong>yes</strong>"


def test_color_and_markers(marked):
    options = {"only": ["sale"], "type": "html"}
    colored = marked("<p>a sale", color="fd6", **options)
    assert colored == '<p>a <strong style="color:#FFDD66">sale</strong>'
    spans = marked("<span>a</span> sale", markers=['<span class="x">', "</span>"], **options)
    assert spans == '<span>a</span> <span class="x">sale</span>'


def test_a_page_s_own_charset_is_used(mark):
    page = '<meta http-equiv=Content-Type content="text/html; charset=iso-8859-1"><p>a %s'
    result = mark((page % "café").encode("cp1252"), "html", only=["café"])
    assert result.content == (page % "<strong>café</strong>").encode("cp1252")
    assert result.media_type == "text/html; charset=windows-1252"


words = st.lists(
    st.sampled_from(["big", "New York", "&amp;", "it&#39;s", "{{ x }}", "é", ",", "<br>", "\r\n"]),
    max_size=6,
).map(" ".join)
inlines = st.recursive(
    words,
    lambda inner: st.builds(
        "{1}<{0} title='a>b'>{2}</{0}>{3}".format,
        st.sampled_from(["i", "b", "span", "code"]),
        *[inner] * 3,
    ),
    max_leaves=6,
)
blocks = st.builds(
    str.format, st.sampled_from(["<p>{}</p>", "<ul><li>{}</li></ul>", "<h1>{}</h1>"]), inlines
)


@settings(max_examples=150)
@given(st.lists(blocks, min_size=1, max_size=4).map("".join))
def test_valid_html_stays_valid_and_only_gains_marks(marked, body):
    source = f"<!DOCTYPE html><title>t</title>{body}"
    result = marked(source, "html", density=0.5)
    added(source, result, MARKS["html"])
    html5lib.HTMLParser(strict=True).parse(result)
