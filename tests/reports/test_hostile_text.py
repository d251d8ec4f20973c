"""Text from a results file stays text in every output. The page's script is in test_page.py."""

import json
import random
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from cmarkgfm import github_flavored_markdown_to_html

from builder import case, encode, everywhere, passes, section

MARKUP = [
    "</script><script>alert(1)</script><!--",
    "\"'><img src=x onerror=alert(1)>",
    "]]>&amp;&undefined;</failure>",
    "{{ 7 * 7 }} {% raw %} {0}",
    "[link](javascript:alert(1)) ![image](x) <b>",
    "a | b \\| `c` ``` *d* _e_ ~~f~~ $g$",
    "# 1. https://a.invalid www.a.invalid a@b.invalid",
]
CONTROLS = "\x1b[2J\x1b]0;title\x07 \x00 \x08 \r \x9b \u202e \u2028 \ud800 \uffff"
SPELT_OUT = r"\x1b[2J\x1b]0;title\x07 \x00 \x08 \r \x9b \u202e \u2028 \ud800 \uffff"


class Page(HTMLParser):
    """The elements of an HTML text with their attributes' names, and the text within them."""

    def __init__(self, html):
        super().__init__()
        self.structure, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.structure.append((tag, *(name for name, _ in attrs)))

    def handle_comment(self, data):
        self.structure.append(("comment",))

    def handle_data(self, data):
        self.text += data


def as_github_shows(markdown):
    page = Page(github_flavored_markdown_to_html(markdown))
    page.structure = [element for element in page.structure if element[0] != "code"]
    return page


@pytest.mark.parametrize("text", MARKUP)
def test_html(render, text):
    page = Page(render("html", everywhere(text)))
    assert sorted(page.structure) == sorted(Page(render("html", everywhere("plain"))).structure)
    assert text in page.text


@pytest.mark.parametrize("text", [*MARKUP, "a\n\n# b\n```\n<c>\n    d\n---"])
def test_markdown(render, text):
    page = as_github_shows(render("markdown", everywhere(text)))
    assert page.structure == as_github_shows(render("markdown", everywhere("plain"))).structure
    assert text in page.text


def test_markdown_shows_any_mix_of_punctuation_as_it_is(render):
    rng = random.Random(1)
    pieces = [*"\\`*_[]()<>&|~$#@!:-+=. 1a", "www.", "http://", "&lt;", "a.b"]
    plain = None
    for text in ["a", *("".join(rng.choices(pieces, k=8)).strip() for _ in range(300))]:
        page = as_github_shows(render("markdown", section(passes(1), device=text, end=None)))
        plain = plain or page
        assert page.structure == plain.structure, text
        assert f"\n{text}: " in page.text
        assert f"\n{text}\n" in page.text


def test_markdown_mentions_nobody(render):
    skipped = section([case("a/b", "skip", reason="ask @team about #12 :fire:")])
    assert "| ask `@team` about `#12` `:fire:` |" in render("markdown", skipped)


@pytest.mark.parametrize(("text", "shown"), [*((it, it) for it in MARKUP), (CONTROLS, SPELT_OUT)])
def test_junit(render, text, shown):
    root, plain = (ElementTree.fromstring(render("junit", everywhere(it))) for it in (text, "a"))
    assert sorted(it.tag for it in root.iter()) == sorted(it.tag for it in plain.iter())
    failure = root.find(".//failure")
    assert failure.get("message") == f"{shown}; not fully checked: {shown}"
    assert failure.text.endswith(f"rerun: {shown}")


def test_sarif_messages_hold_no_placeholder_or_link(render):
    [run] = json.loads(render("sarif", everywhere("{0} [here](1)")))["runs"]
    result = run["results"][0]
    assert result["message"]["text"].startswith("{{0}} [here] (1)\n")
    assert re.findall(r"\[[^]]*\]\(", result["message"]["text"]) == ["[the other side]("]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region["snippet"]["text"] == "{0} [here](1)"


def is_harmless(text):
    return text.replace("\n", "").isprintable()


@pytest.mark.parametrize("options", [[], ["--markdown=-"], ["--html=-"]])
def test_control_characters_are_spelt_out(clvet, options):
    _, out, err = clvet("report", everywhere(CONTROLS), *options)
    assert SPELT_OUT in out
    assert is_harmless(out + err)


@pytest.mark.parametrize("code", [0, 7, 0x0B, 0x0C, 0x0D, 0x1B, 0x1F, 0x7F, 0x80, 0x85, 0x9B, 0x9F])
def test_no_control_character_gets_through_alone(clvet, code):
    text = f"a{chr(code)}b"
    whole = everywhere(text)
    bad = [[case("a", text)], [case("a", seconds=text)], [case("a", findings={text: text})], [text]]
    damaged = [encode(section([], end=None) + records) for records in bad]
    formats = ([], ["--markdown=-"], ["--junit=-"], ["--sarif=-"], ["--html=-"])
    outcomes = [clvet("report", whole, *damaged, *options) for options in formats]
    outcomes += [clvet("compare", everywhere("plain"), whole), clvet("compare", whole, whole)]
    outcomes += [clvet("compare", whole, it) for it in damaged]
    outcomes.append(clvet("report", [{"type": "run", "format": text}]))
    assert all(is_harmless(it.out + it.err) for it in outcomes)


def test_control_characters_in_a_usage_error(clvet, capsys):
    with pytest.raises(SystemExit):
        clvet("compare", "old", "new", "\x1b[2J\x7f\x9b")
    assert capsys.readouterr().err.endswith("arguments: \\x1b[2J\\x7f\\x9b\n")


def test_control_characters_in_a_comparison(clvet):
    out = clvet("compare", section(passes(1), command=CONTROLS), everywhere(CONTROLS)).out
    assert SPELT_OUT in out
    assert is_harmless(out)


@pytest.mark.parametrize(
    "arguments",
    [["\x1b[2J"], [section(passes(1)), "--junit=\x1b[2J/a"], [section([case("a", "\x1b[2J")])]],
    ids=["input", "output", "value"],
)
def test_control_characters_in_errors(clvet, arguments):
    _, out, err = clvet("report", *arguments)
    assert "1b[2J" in out + err
    assert is_harmless(out + err)


def test_a_line_break_cannot_forge_a_verdict(clvet):
    forged = everywhere("x\nQualified. 9 cases passed.")
    for _, out, _ in (
        clvet("report", forged),
        clvet("compare", section([], command="bench"), forged),
    ):
        assert "rerun" in out
        assert not re.search("^Qualified", out, re.MULTILINE)
