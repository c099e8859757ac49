import subprocess

import pytest

from tests.support.sandbox import append, commit_all, echoes, entry, git, write

QUOTED = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> feature"


def shown(call, project):
    return {each["title"]: each for each in call("list", project=project)["entries"]}


def conflicts(call):
    return [(found["path"], found["line"]) for found in call("doctor")["findings"] if found["code"] == "MERGE_CONFLICT"]


def merge_in_conflict(project, file, ours, theirs):
    git(project, "switch", "-qc", "other")
    write(file, theirs)
    commit_all(project)
    git(project, "switch", "-q", "main")
    write(file, ours)
    commit_all(project)

    def merge():
        with pytest.raises(subprocess.CalledProcessError):
            git(project, "merge", "other")

    return merge


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("style", "size"), [("merge", 7), ("diff3", 7), ("zdiff3", 7), ("merge", 32)])
def test_a_conflict_changes_nothing_until_it_is_resolved(call, project, style, size, newline):
    def text(*titles):
        return "".join(map(entry, titles)).replace("\n", newline)

    file = write(echoes(project), text("Base"))
    write(project / ".gitattributes", f"*.md conflict-marker-size={size}\n")
    commit_all(project)
    git(project, "config", "merge.conflictStyle", style)
    merge = merge_in_conflict(project, file, text("Base", "Ours"), text("Base", "Theirs"))
    before = shown(call, project)
    merge()
    assert shown(call, project) == before
    assert conflicts(call) == [(str(file), 7)]
    write(file, text("Base", "Ours", "Theirs"))
    assert list(shown(call, project)) == ["Base", "Ours", "Theirs"]
    assert conflicts(call) == []


def test_a_conflict_inside_a_code_fence_is_one_too(call, project):
    file = write(echoes(project), entry("Build", "```sh\nmake\n```"))
    commit_all(project)
    merge = merge_in_conflict(project, file, entry("Build", "```sh\nmake a\n```"), entry("Build", "```sh\nmake b\n```"))
    before = shown(call, project)
    merge()
    assert shown(call, project) == before
    assert conflicts(call) == [(str(file), 6)]


@pytest.mark.parametrize(
    "body", [f"```\n{QUOTED}\n```", f"~~~diff\n{QUOTED}\n~~~", "Heading\n=======\n\ntext", "Look for `<<<<<<< HEAD`."]
)
def test_quoted_markers_are_text(call, project, body):
    write(echoes(project), entry("Merging", body))
    commit_all(project)
    assert shown(call, project)["Merging"]["content"] == body
    assert conflicts(call) == []


@pytest.mark.parametrize(
    "rest", ["<<<<<<< HEAD\n", "x\r<<<<<<< HEAD\r", "=======\ntheirs\n>>>>>>> other\n", f"```\nopen\n{QUOTED}\n"]
)
def test_a_half_resolved_conflict_still_holds_the_file(call, project, rest):
    file = write(echoes(project), entry("Base"))
    before = shown(call, project)
    append(file, rest)
    assert shown(call, project) == before
    assert len(conflicts(call)) == 1


def test_saving_a_text_with_markers_does_not_freeze_the_file(call, project):
    text = f"A conflict looks like this:\n{QUOTED}"
    assert call("save", project=project, content=text)["entry"]["content"] == text
    assert conflicts(call) == []
