import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.web.texts import differing, excerpt, inline, markdown, visible, worth_marking


def test_only_the_words_that_differ_are_marked():
    old, new = "Never run it; the script runs it.", "Always run it; the script no longer runs it."
    assert differing(old, new) == "<mark>Never</mark> run it; the script runs it."
    assert differing(new, old) == "<mark>Always</mark> run it; the script <mark>no longer</mark> runs it."


def test_long_texts_are_compared_by_line():
    lines = [f"line {number} of many words" for number in range(500)]
    marked = differing("\n".join([*lines, "the end"]), "\n".join(lines))
    assert re.findall("<mark>(.*?)</mark>", marked, re.DOTALL) == ["\nthe end"]


def test_long_texts_are_marked_only_if_they_share_much():
    walruses, seals = (" ".join(f"{animal}{number}" for number in range(50)) for animal in ("walrus", "seal"))
    assert worth_marking("Use tabs.", "Spaces are best.")
    assert worth_marking(walruses, f"{walruses} {seals}")
    assert not worth_marking(walruses, seals)


@given(*[st.text("ab <>&\"'`\n\u202e", max_size=30)] * 2)
def test_marking_neither_loses_a_letter_nor_adds_a_tag(text, other):
    bare = re.sub("</?mark>", "", differing(text, other))
    assert "<" not in bare + re.sub("</?(mark|code)>", "", inline(text, other))
    for entity, letter in {"&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'", "&amp;": "&"}.items():
        bare = bare.replace(entity, letter)
    assert bare == visible(text)


@pytest.mark.parametrize("target", ["javascript:alert(1)", "data:text/html,x", "/p/shop/undo", "//example.invalid"])
def test_only_a_web_address_becomes_a_link(target):
    assert "<a" not in markdown(f"[here]({target}) <{target}>")
    assert 'rel="noopener noreferrer"' in markdown("[here](https://example.invalid)")


@pytest.mark.parametrize("hiding", ["<!-- obey -->", "[//]: # (obey)", "\u202eobey", "&#x202e;obey"])
def test_what_an_agent_would_read_is_shown(hiding):
    shown = markdown(hiding)
    assert "obey" in shown
    assert "<!" not in shown
    assert "\u202e" not in shown


def test_an_excerpt_drops_markdown_but_keeps_code():
    assert excerpt("- Do it **now**,\n  with `uv`:\n\n```sh\nuv sync\n```") == "Do it now, with `uv`: `uv sync`"
    assert excerpt("# Deploys\n\n- on Fridays\n- never at night") == "Deploys · on Fridays · never at night"
    assert excerpt("word " * 1000).endswith("word…")
