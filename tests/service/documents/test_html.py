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
        "<script src='x'/>sale</script><h2>sale</h3>SALE<p hidden />sale",
        "<p>SALE <!-- emplite: off -->sale<p>sale<h1><!--emplite:on--></h1><p>SALE",
        r"<p>Take \[ sale < 2 \] and $$ sale $$ to the SALE in the town hall on Friday",
        r"<p>\begin{align} sale &amp; x \end{align}<p>SALE",
        "<p>Call open(the, sale) or a::sale at the SALE in the town hall on Friday",
        "<div>flowchart TD\n a[x] --> sale\n sale -.-> b\n sale\n</div>SALE",
        "<div class='a mermaid'>pie title sale</div><span class='math inline'>sale</span> SALE",
        "<p><span class=material-symbols-outlined>sale</span><mat-icon>sale</mat-icon> SALE",
        "<ul class=with-icons><li>SALE<li style='display: inline-grid'>sale <i>SALE</i></ul>",
        "<style>@media print{.a dd{display:flex}}</style><dd>sale</dd><p class=flex>sale<p>SALE",
        "<p>\n@if ($sale and $sale)\nWe have a SALE for you\n@endif\n@php sale @endphp @* sale *@",
        "<p>[sourcecode]\nsale\n[/sourcecode] [box lang=r] sale [/box] [quote] SALE[/quote]",
        "<div>\nAnn->>Bo: is the sale on, do you know\n</div><p>See @(a + sale) at the big SALE",
        "<body class='language-en code-of-conduct'><i class=fa>sale</i> <i>SALE</i>",
        "<p><#if sale>SALE</#if> <@link sale/>",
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


@pytest.mark.parametrize(
    "frame",
    [
        "<footer><p>%s</p></footer>",
        "<table><tr><td id=templateFooter>%s</table>",
        "<table><tr><th>Code<th>Meaning<tr><td>7<td>%s</table>",
    ],
)
def test_footers_and_reference_tables_are_left_alone(marked, frame):
    source = f"<body class=has-footer>{frame % 'Try the soup'}<table><tr><td>Try the %s</table>"
    result = marked(source % "cake", "html", threshold=0, never=["try", "the"])
    assert result == source % "<strong>cake</strong>"


def test_a_character_reference_without_its_semicolon_stays_whole(marked):
    result = marked("<p>Only &euro15 a head", "html", only=["15", "head"])
    assert result.replace("<strong>&euro15</strong>", "&euro15") == (
        "<p>Only &euro15 a <strong>head</strong>"
    )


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


def test_a_charset_in_a_comment_is_not_used(marked):
    page = '<!-- <meta charset="windows-1252"> --><p>a %s'
    assert marked(page % "café", "html", only=["café"]) == page % "<strong>café</strong>"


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
