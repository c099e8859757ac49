from pathlib import Path

import pytest

from echokeep.sources.claude.layout import folder_pattern
from echokeep.sources.claude.reader import read_memory

BODY = "Use a real database."


def read(text, name="testing.md"):
    draft = read_memory(text, Path(name)).draft
    return draft and (draft.title, draft.category, draft.content)


@pytest.mark.parametrize(
    "front",
    [
        "---\nname: No mocks\ndescription: Why: see #12\ntype: feedback\n---\n",
        "\n\n--- \nName: 'No mocks'\nDescription: \"Why: see #12\"\nTYPE: Feedback\n---\n\n",
        "---\nname: No mocks\ndescription: >-\n  Why:\n  see #12\nmetadata:\n  node: memory\n  type: feedback\n---\n",
        "# No mocks\n\n---\ndescription: Why: see #12\ntype: feedback\n---\n",
        "---\nname: No mocks\ndescription: Why: see #12\ntype: feedback\n\n",
    ],
)
def test_front_matter_as_people_write_it(front):
    assert read(front + BODY) == ("No mocks", "feedback", f"Why: see #12\n\n{BODY}")


def test_with_no_name_the_title_is_the_heading_else_the_files_name():
    assert read(f"# Databases\n\n{BODY}")[0] == "Databases"
    assert read(BODY) == ("testing", "general", BODY)


def test_text_between_rules_is_not_dropped_as_front_matter():
    text = f"---\nWarning: slow\n---\n{BODY}"
    assert read(text)[2] == text


def test_the_index_is_an_entry_only_for_what_it_says_itself():
    pointers = "# Memory\n\n- [No mocks](testing.md) — real databases\n"
    assert read(pointers, "MEMORY.md") is None
    assert read(f"{pointers}- Deploys run on Fridays\n", "MEMORY.md")[2] == "# Memory\n\n- Deploys run on Fridays"


@pytest.mark.parametrize("text", ["", "\n", "---\nname: Empty\n---\n", "<private>\n---\nname: x\n---\nsecret"])
def test_a_file_that_says_nothing_is_no_entry(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/work/.my_app v2", "-work--my-app-v2"),
        ("/cafe\u0301/😀", "-caf----"),
        ("/" + "a" * 199, "-" + "a" * 199),
        ("/" + "a" * 200, "-" + "a" * 199 + "-*"),
    ],
)
def test_a_projects_folder_name(path, name):
    assert folder_pattern(path) == name
