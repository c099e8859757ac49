from pathlib import Path

from echokeep.memory.checkout_files import targets_for
from echokeep.memory.source import Target
from tests.support.sandbox import write
from watchers.walk import Step, Steps, walk


def test_names_match_in_any_case_and_their_brackets_are_no_pattern(tmp_path):
    for name in ("agents.md", "[id].md", "i.md", "deep/er/notes.txt"):
        write(tmp_path / name, "text")
    named = targets_for("named", [str(tmp_path / "AGENTS.md"), str(tmp_path / "[id].md")], 1)

    found = walk([*named, Target("any", tmp_path, ("DEEP/**/*.txt",))], 1)

    assert {(hint.kind, Path(hint.path).name) for hint in found.files} == {
        ("named", "agents.md"),
        ("named", "[id].md"),
        ("any", "notes.txt"),
    }


def test_a_folder_that_is_awaited_has_to_have_that_very_name():
    steps = Steps([awaited := Step(("/Shop*", "AGENTS.md"), "rules")])

    assert [steps.at(name) for name in ("Shop*", "shop*", "Shops")] == [[awaited], [], []]
