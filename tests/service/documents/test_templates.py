"""A template's values can be the point of a document's sentence; its code never is."""

import pytest
from tests.service.documents.test_word import bold_texts, paragraph, run, with_body

WRAPPERS = {
    "markdown": ("{}\n", {}),
    "text": ("{}\n", {}),
    "html": ("<p>{}</p>", {}),
    "csv": ("id,text\n1,{}\n", {"column": ["text"]}),
}


@pytest.fixture(params=WRAPPERS)
def shown(request, marked):
    """The sentence with its marks, after it stood in a file of each type."""
    wrapper, own = WRAPPERS[request.param]
    before, after = wrapper.split("{}")

    def shown(text, **options):
        content = marked(before + text + after, request.param, markers=("«", "»"), **own, **options)
        return content.removeprefix(before).removesuffix(after)

    return shown


@pytest.mark.parametrize(
    "expected",
    [
        "{{sender}} has sent you «{{amount}}» as a gift",
        "Your new plan costs «${{ order.total }}» in all",
        "Your new plan costs «{{ total | money }}» in all",
        "The parcel will arrive in «{count} days» by post",
    ],
)
def test_a_value_is_marked_whole_and_with_its_unit(shown, expected):
    text = expected.replace("«", "").replace("»", "")
    assert shown(text, prefer=["figures"], top_m=1) == expected


@pytest.mark.parametrize(
    "code", ["{code}`make`", "{{ total(a) }}", "{% total %}", "{{else}}", "[[total]]"]
)
def test_other_braces_are_code(shown, code):
    result = shown(f"Please look at {code} before you go home", unit="word", density=1)
    assert f"» {code} «" in result


def test_an_argument_of_tex_is_no_value(marked):
    page = "Please look at \\ref{total} before you go home\n"
    assert "** \\ref{total} **" in marked(page, "markdown", unit="word", density=1)


def test_a_field_of_no_known_kind_is_marked_in_a_page_only_on_request(marked):
    page = "Here comes {{ content }} for you\n"
    assert "** {{ content }} **" in marked(page, "markdown", unit="word", density=1)
    assert "**{{ content }}**" in marked(page, "markdown", only=["{{content}}"])


def test_a_value_is_not_marked_after_the_off_comment(marked):
    page = "Go there <!-- emplite: off --> and pay {{amount}}\n"
    assert marked(page, "markdown", only=["{{amount}}"]) == page


def test_different_values_of_one_kind_are_no_repeats(marked):
    page = "The room costs {{price}} in all.\n\nYou will get back {{refund}} as soon as we can.\n"
    assert marked(page, "markdown", prefer=["figures"]).count("**{{") == 2


def test_a_real_x_is_not_taken_for_a_field(marked):
    page = "We now repair the iPhone X in every shop.\n"
    assert "**iPhone X**" in marked(page, "markdown", prefer=["names"])


def test_a_term_repeats_whatever_its_accents(marked):
    page = "Meet us at the Café Olé on the square.\n\nYou can park at the Cafe Ole after dark.\n"
    result = marked(page, "markdown", prefer=["names"])
    assert "**Café Olé**" in result
    assert "**Cafe Ole**" not in result


def test_a_word_file_marks_a_value_too(mark):
    content = with_body(paragraph(run("Your new plan costs {{ amount }} in all")))
    result = mark(content, "docx", prefer=["figures"], top_m=1)
    assert bold_texts(result.content) == ["{{ amount }}"]
