import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.base.markdown import LABEL_LEVEL, read_markdown, walk

RULES = """\
# Rules

- Run the tests
  before a commit:
  ```sh
  # all of them

pytest
  ```
  1. unit
     • quick ones first

  Then push.
- Keep it short

Tool | Use
---|---
`a \\| b` | never | at all

Done
----
"""


def outline(text, **options):
    return [(block.kind, block.text) for block in walk(read_markdown(text, **options))]


def test_blocks_know_their_lines_and_depth():
    assert [(block.kind, block.start, block.stop, block.depth) for block in walk(read_markdown(RULES))] == [
        ("heading", 0, 1, 0),
        ("item", 2, 4, 0),
        ("code", 4, 9, 1),
        ("item", 9, 10, 1),
        ("item", 10, 11, 2),
        ("paragraph", 12, 13, 1),
        ("item", 13, 14, 0),
        ("header-row", 15, 17, 0),
        ("row", 17, 18, 0),
        ("heading", 19, 21, 0),
    ]


def test_an_item_holds_its_children_and_a_row_all_its_cells():
    title, item, _, _, row, done = read_markdown(RULES)
    assert (item.text, item.end) == ("Run the tests before a commit:", 13)
    assert [child.text for child in item.children] == ["# all of them pytest", "unit", "Then push."]
    assert row.cells == ["`a \\| b`", "never", "at all"]
    assert [(block.text, block.level) for block in (title, done)] == [("Rules", 1), ("Done", 2)]


def test_windows_line_ends_change_nothing():
    assert outline(RULES.replace("\n", "\r\n")) == outline(RULES)


@pytest.mark.parametrize("opening", ["```", "<details>", "<!--", "> quoted", "[link]:"])
def test_what_is_left_open_swallows_nothing(opening):
    assert outline(f"{opening}\n##Next\n- a") == [("paragraph", opening), ("heading", "Next"), ("item", "a")]


@pytest.mark.parametrize("line", ["    - a", "\t* a", "7. a", "\xa0\xa0– a"])
def test_any_item_ends_a_paragraph(line):
    assert outline(f"Steps:\n{line}") == [("paragraph", "Steps:"), ("item", "a")]


def test_a_label_is_a_heading_even_inside_a_list():
    blocks = read_markdown("1. a\n2. NEXT\n---", is_label=str.isupper)
    assert [(block.kind, block.level) for block in blocks] == [("item", 0), ("heading", LABEL_LEVEL), ("rule", 0)]


def test_an_underline_makes_a_heading_below_a_label_but_not_below_an_item():
    assert outline("1. NEXT\nTitle\n---", is_label=str.isupper) == [("heading", "1. NEXT"), ("heading", "Title")]
    assert outline("-\nTitle\n---") == [("item", "Title"), ("rule", "")]


def test_no_item_is_lost_in_a_very_deep_list():
    text = "".join(f"{'  ' * depth}- {depth}\n" for depth in range(600)) + "# End"
    assert outline(text) == [*(("item", str(depth)) for depth in range(600)), ("heading", "End")]


PIECES = ["", " ", "  ", "\t", "\n", "\n", "\n", "- ", "1. ", "a", "#", "```", "---", "|", "\r", "\0", "\u2028", "> "]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_every_line_with_text_is_in_exactly_one_block(text):
    filled = [index for index, line in enumerate(text.split("\n")) if line.strip()]
    covered = [index for block in walk(read_markdown(text)) for index in range(block.start, block.stop)]
    assert [index for index in covered if index in filled] == filled


def test_the_parsers_are_imported_only_when_needed():
    program = (
        "import sys, echokeep.base.markdown, echokeep.base.front_matter as matter\n"
        "matter.read_front_matter('---\\nname: plain words\\n---')\n"
        "print({'markdown_it', 'yaml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
