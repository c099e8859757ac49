import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from echokeep.base.front_matter import read_front_matter, write_front_matter


@pytest.mark.parametrize(
    ("text", "has_problem"),
    [
        ("---\nname: a: b\nlast_commit: 1234e56\n---\nBody", False),
        ("\n\n--- \n\nName: \"a: b\" # why\nLast Commit: '1234e56'\n\n---\nBody", False),
        ("# Title\n\n---\n**name**: a: b\nlast-commit:1234e56\n---\nBody", False),
        ('---\nname: "a: b\n# a comment\nmetadata:\n  other: x\n  last_commit: 1234e56\n---\nBody', False),
        ("---\nname: >-\n  a:\n  b\nlast_commit:\n  - 1234e56\n---\nBody", False),
        ("---\nname: a: b\nlast_commit: [1234e56]\n\nBody", True),
        ("name: a: b\nlast_commit: 1234e56\n---\nBody", True),
    ],
)
def test_every_spelling_gives_the_same_fields(text, has_problem):
    matter = read_front_matter(text)
    assert (matter.fields["name"], matter.fields["last_commit"]) == ("a: b", "1234e56")
    assert matter.body.strip() == "Body"
    assert text.split("\n")[matter.body_line - 1 :] == matter.body.split("\n")
    assert bool(matter.problem) == has_problem


@pytest.mark.parametrize("text", ["", "---", "---\n\nProse.\n---\n", "Note: prose\n\n---\n", "# T\nNote: x\n---\n"])
def test_text_without_a_block_is_all_body(text):
    matter = read_front_matter(text)
    assert (matter.fields, matter.body, matter.body_line) == ({}, text, 1)


def test_a_rule_further_down_does_not_close_an_open_block():
    matter = read_front_matter("---\nname: a\n\n# Title\n\nNote: prose\n\n---\nMore")
    assert matter.fields == {"name": "a"}
    assert "Note: prose" in matter.body


def test_a_field_knows_its_lines():
    assert read_front_matter("---\na: 1\nb:\n  - x\n  - y\n\nc: 3\n---\n").lines["b"] == range(2, 5)


@given(st.text(st.characters(max_codepoint=0xD7FF)))
def test_what_is_written_is_yaml_and_reads_back(value):
    block = write_front_matter({"subject": value, "status": "open"})
    assert read_front_matter(block + "Body").fields == {"subject": value, "status": "open"}
    assert yaml.safe_load(block.removesuffix("---\n"))["subject"] == value


@given(st.lists(st.sampled_from(["---", "a: b", " c:", "", "# T", "- x", "x", "d: |", "e: '"])).map("\n".join))
def test_no_text_fails_and_the_body_is_its_end(text):
    assert text.endswith(read_front_matter(text).body)


@pytest.mark.parametrize("neighbour", ["name: valid", "name: not: valid"])
@pytest.mark.parametrize(
    ("value", "items"),
    [
        ('["a/*.{js,jsx}"]', ["a/*.{js,jsx}"]),
        ("['a, b', c] # why", ["a, b", "c"]),
        ('[**/*.{js,jsx}, "b, c"]', ["**/*.{js,jsx}", "b, c"]),
        ('[\n  "a",\n  "b",\n]', ["a", "b"]),
        ("\n- a/** # why\n- fix #12", ["a/**", "fix #12"]),
        ("\n  - *.py\n  - b", ["*.py", "b"]),
        ("\n  - a long\n    item\n  - no", ["a long item", "no"]),
        ("*.{js,jsx}", ["*.{js,jsx}"]),
        ("[]", []),
        ("", []),
    ],
)
def test_a_list_comes_out_as_it_was_written(neighbour, value, items):
    matter = read_front_matter(f"---\n{neighbour}\npaths: {value}\n---\n")
    assert (matter.as_list("paths"), matter.fields["paths"]) == (items, ", ".join(items))
    assert matter.as_list("absent") == []


@pytest.mark.parametrize(
    "value", ["1.10", "no", "2026-01-02", "~", "fixed in #12", "!important x", "&c", "*a", "{name}", "{{name}}"]
)
@pytest.mark.parametrize("layout", ["key: {}", "metadata:\n  key: {}\n  other: x"])
def test_a_value_stays_the_text_that_was_written(layout, value):
    assert read_front_matter(f"---\n{layout.format(value)}\n---\n").fields["key"] == value


def test_a_nested_block_of_text_is_not_taken_for_fields():
    matter = read_front_matter("---\nmetadata:\n  note: |\n    type: x\n      more\n  type: user\n---\n")
    assert matter.fields == {"metadata": "", "note": "type: x\n  more", "type": "user"}
    assert matter.lines["note"] == range(2, 5)


@pytest.mark.parametrize(
    "block",
    [
        "a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(60)),
        "a: " + "[" * 5000 + "]" * 5000,
        "a: " + "{a: " * 5000 + "}" * 5000,
        'a: "\\UFFFFFFFF"',
        "a: !!python/object/apply:os.getcwd [\n  ]",
    ],
    ids=["aliases", "lists", "mappings", "escape", "tag"],
)
def test_hostile_yaml_stays_text(block):
    matter = read_front_matter(f"---\n{block}\nname: kept\n---\n")
    assert matter.fields.pop("name") == "kept"
    assert sum(map(len, matter.fields.values())) < len(block)
