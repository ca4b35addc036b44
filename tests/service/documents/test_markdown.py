import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from tests.service.documents import samples
from tests.service.documents.readers import added

from emplite.documents import DocumentLimits, parse_document_options
from emplite.documents.markup.markdown import Markdown

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


# "SALE" stands for the word where it must be marked; "sale" must be left as it is.
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "source",
    [
        "---\ntitle: sale\n\nmore: big sale\n---\nSALE",
        "+++\ntitle = 'sale'\n+++\n\nSALE",
        '{\n  "a": {"b": 1},\n  "c": "sale"\n}\nSALE',
        "Title: sale\nTags: sale\n\nSALE",
        "# sale\n\nsale\n====\n\nSALE",
        "```\nsale\n\nsale\n```\n\n    sale\n\n`sale` ``a ` sale`` SALE",
        "- SALE\n\n  ```\n  sale\n  ```\n  1. [x] SALE\n     SALE",
        "> [!NOTE]\n> SALE\n> SALE",
        '[a SALE](sale "the sale :)") ![sale](sale.png) [![sale](sale)](<sale>) [SALE][sale]',
        "[sale] [sale][] [[sale]] SALE[^sale]\n\n[sale]: sale 'sale'",
        "https://example.org/a_b/sale?sale <https://example.org/sale> <sale@example.org> SALE",
        '<div>\nsale\n</div>\n\n<span title="sale">SALE</span> <kbd>sale</kbd> <!-- sale -->',
        "{{ sale }} {% if sale %}SALE{% endif %} {{< figure sale >}} {: .sale} :sale:",
        "{% highlight sh %}\n\nsale\n\n{% endhighlight %}\n\nSALE",
        "$$\nsale\n\nsale\n$$\n\n$sale + 1$ costs $5 in the SALE, or $10",
        'import sale from "sale"\n\n:::tip sale\nSALE\n:::\n\n*[A]: sale',
        "SALE\n| sale | b |\n|---|:-:|\n|SALE| `sale` \\| SALE |",
        "*a SALE here* and **a sale** and _sale_",
        "Hint: the SALE is on.\nAlso: the SALE ends soon.",
        "<!-- emplite: off -->\nsale\n\n- sale\n\n<!-- emplite: on -->\nSALE",
        "SALE <!-- emplite: off --> sale {/* emplite: on */} SALE",
        "```\n<!-- emplite: off -->\n```\n\n`<!-- emplite: off -->` SALE",
        '??? tip "sale"\n    SALE\n\n=== "sale"\n\n    SALE',
        "sale\n:   SALE\n\n    SALE\n\n[^1]: SALE\n\n    SALE",
        ":::{note} sale\n:name: sale\nSALE\n:::\n\n::: mermaid\n\nsale\n:::\n\n:tada: SALE",
        "{/* a `b` sale */} SALE\n\n\\[\n\nsale\n\n\\]\n\n- ```\n  a {\n  ```\n\n  SALE",
        "We went (due:: a sale) to the SALE ((sale)) with all of our friends\nDUE: <1 sale>",
        "/// tip | sale\n    type: sale\nSALE\n///\n\n@startuml\n\nsale\n\n@enduml",
        "The SALE is at example.org/a=0123456789012345678901234567890123456789 now",
        "(sale)=\n% sale\n\nSALE",
        "export const A = () => (\n  <p>\n\n  sale\n\n  </p>\n)\n\nSALE",
        "{items.map(x => (\n\n  sale\n))}\n\n<Tab on={() => sale}>SALE</Tab>",
        "- A SALE for us all\n  topic:: the sale too\n- See [@sale] or \\@ref(sale) for a SALE",
        "We all went to the SALE with \\[ a sale \\] and \\sale in the old town ^sale",
        '!include "sale"\n\n<<< @/sale.js\n\nSALE',
        "+------+\n| sale |\n+------+\n\nsale     12\n\nSALE",
        "".join(f"{'  ' * depth}- a\n" for depth in range(30)) + "\nSALE",
    ],
)
def test_only_prose_is_marked(marked, source, line_end):
    source = source.replace("\n", line_end)
    expected = source.replace("SALE", "**sale**")
    assert marked(source.replace("SALE", "sale"), "markdown", only=["sale"]) == expected


def test_a_phrase_is_marked_in_parts_around_markup(marked):
    result = marked("> to New\n> York [City](c) now", "markdown", only=["New York City"])
    assert result == "> to **New**\n> **York** [**City**](c) now"


@pytest.mark.parametrize(
    "source",
    [
        "The author chose **this**, so the rest stays plain.",
        "[Only a link, which stands out already](here)",
        "Run Long.ZERO, then src/main",
        "Read more",
        "Every single word",
    ],
)
def test_what_needs_no_emphasis_gets_none(marked, source):
    source += "\n\nThe end"
    assert marked(source, "markdown", threshold=0, never=["run", "then"]) == source


def test_a_bold_label_does_not_block_its_paragraph(marked):
    source = "**Tip:** try the %s\n\nThe end"
    result = marked(source % "soup", "markdown", threshold=0, never=["try", "the"])
    assert result == source % "**soup**"


def test_a_reference_table_is_left_alone_but_one_of_prose_is_not(marked):
    options = {"threshold": 0, "never": ["try", "the"]}
    table = "| A | B |\n|---|---|\n| {0} | Try the the {1} |\n| {0} | Try the the {2} |"
    reference = table.format("`-x`", "soup", "cake")
    assert marked(reference, "markdown", **options) == reference
    prose = table.format("Try the the the", "soup", "cake")
    assert marked(prose, "markdown", **options).count("**") == 4


def test_only_the_items_of_one_list_compete():
    source = "- a\n- b\n\n# Title\n\n- c\n\n> d\n>\n> e\n\nf"
    document = Markdown(source, parse_document_options({"type": "markdown"}), DocumentLimits())
    assert [s.text.strip() for s in document.read() if s and s.joint] == ["b"]


def test_endless_nesting_is_refused_with_its_line(refusal):
    assert "line 3: the block is over the limit" in refusal("a\n\n" + ">" * 200 + "b", "markdown")


def test_a_long_file_is_read_as_one(marked):
    fence = "```\n" + "sale\n\n" * 400 + "```\n\n"
    source = "- sale\n  - sale\n" * 400 + "\n" + fence + "sale\n"
    expected = "- **sale**\n  - **sale**\n" * 400 + "\n" + fence + "**sale**\n"
    assert marked(source, "markdown", only=["sale"]) == expected


def test_not_every_item_of_a_list_is_marked(marked):
    items = [
        "Open the app",
        "Claim your free holiday",
        "Then go to the next page",
        "Close it again",
    ]
    lines = marked("".join(f"- {item}\n" for item in items * 2), "markdown").splitlines()
    assert 0 < sum("**" in line for line in lines) < len(lines)


def test_a_color_is_reported_as_lost(mark):
    result = mark(samples.markdown(2), "markdown", color="#FFD166")
    assert [warning.code for warning in result.warnings] == ["no_color"]


_PIECES = [
    *"big sale New York don't $5 50% café 🔥 a_b www.example.org".split(),  # noqa: SIM905
    *'*_`[]()<>&#\\!|=-.,:"{}$',
    *[
        "~~",
        "**",
        "&amp;",
        "](x)",
        "<i>",
        "```",
        "- ",
        "> ",
        "1. ",
        "!!! a",
        "[^a]: ",
        ": ",
        "% ",
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\t",
    ],
    *[" "] * 20,
    *[" great ", " offer "] * 8,
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join), st.sampled_from([0.3, 0.6]))
def test_marks_become_bold_and_change_nothing_else(marked, text, density):
    source = f"{text}\n\n."
    result = marked(source, "markdown", density=density)
    pairs = len(added(source, result, ["*"])) // 4
    assert render(result).count("<strong>") == render(source).count("<strong>") + pairs
    assert re.sub("</?strong>", "", render(result)) == re.sub("</?strong>", "", render(source))
