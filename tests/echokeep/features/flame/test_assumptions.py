import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.flame import sql as flame
from echokeep.features.flame.declaration import in_task_file, parse
from tests.support.flame import ASSUMED, TEAM, declaration, kept_file, report, sources, task_file
from tests.support.sandbox import commit_all, git, write

OTHERS = ("Fonts load from a local folder", "The linter accepts tabs")


@pytest.fixture
def task(call, project):
    def task(verb, task="t1", **arguments):
        return call(verb, **{"project": project, "team": TEAM, "task": task, **arguments})

    return task


def kept(call, project):
    return [(entry["tier"], entry["title"]) for entry in call("list", project=project)["entries"]]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "0 assumption(s) given"),
        (declaration(*ASSUMED[:2]), "2 assumption(s) given, and at least 3 are needed"),
        (declaration() + "- assumption: More\n", "assumption 4 has no `basis`; assumption 4 has no `risk_if_wrong`"),
        (declaration().replace("Rework", "~", 1), "assumption 1 has no `risk_if_wrong`"),
        (declaration(*OTHERS, "<what you take to be true>"), "assumption 3 has no `assumption`"),
        (declaration(*OTHERS, "<private>hidden</private>"), "assumption 3 has no `assumption`"),
        (declaration(*OTHERS, "the linter accepts TABS."), "assumption 3 repeats assumption 2"),
        (declaration(*OTHERS, "[a, b]"), "assumption 3 needs plain text"),
        (declaration(*OTHERS, "x" * 4097), "more than 4,096 bytes in `assumption`"),
        (declaration("status: done", *OTHERS), "line 1 is not valid YAML"),
        (declaration(*map(str, range(101))), "more than the limit of 100"),
        (declaration().replace("  ", "\t"), "use plain spaces"),
        ("just words", "not a list"),
        ("[" * 2000, "not valid YAML"),
    ],
    ids=range(14),
)
def test_a_declaration_is_refused_with_what_is_missing(task, project, text, problem):
    with pytest.raises(EchokeepError) as refusal:
        task("flame.declare", assumptions=text)
    assert problem in refusal.value.message
    assert not (project / "tmp").exists()


@pytest.mark.parametrize(
    "text",
    [
        "assumptions:\n" + declaration(),
        "```yaml\n" + declaration() + "```\n",
        declaration().replace("risk_if_wrong", "Risk if wrong").replace("basis", "BASIS").replace("\n", "\r\n"),
    ],
)
def test_other_spellings_of_a_declaration(text):
    assert parse(text) == parse(declaration())


def test_only_distinct_task_file_lines_that_say_something_count():
    text = (
        "Write [ASSUMPTION-9] lines.\n```\n- [ASSUMPTION-8]: quoted\n```\n- [ASSUMPTION-1]: one\n  goes on\n"
        "* **[Assumption-2]:** two\n[ASSUMPTION-3] three\n- [ASSUMPTION-4]: <text>\n- [ASSUMPTION-5]: Two.\n"
    )
    assert [(a.number, a.assumption) for a in in_task_file(text)] == [(1, "one goes on"), (2, "two"), (3, "three")]


@pytest.mark.parametrize("name", ["..", "../x", "a/b", "/abs", "", ".hidden", "a\n", "x" * 101])
@pytest.mark.parametrize("field", ["team", "task"])
def test_a_name_cannot_lead_out_of_the_signals_folder(task, project, field, name):
    with pytest.raises(EchokeepError, match=f"cannot be the name of a {field}"):
        task("flame.declare", assumptions=declaration(), **{field: name})
    assert not list(project.iterdir())


def test_a_linked_signals_folder_is_not_written_through(task, project, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (project / "tmp/.rune-signals").mkdir(parents=True)
    (project / "tmp/.rune-signals" / TEAM).symlink_to(elsewhere)
    with pytest.raises(EchokeepError, match="symbolic link"):
        task("flame.declare", assumptions=declaration())
    assert not list(elsewhere.iterdir())


def test_assumptions_are_kept_exactly_once(task, call, project):
    task("flame.declare", assumptions=declaration())
    task("flame.outcome", number=1, outcome="violated", note="A retry charged twice.\n## Not a header")
    task("flame.outcome", number=2, outcome="HELD")
    assert not kept_file(project).exists()
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: task("flame.outcome", complete=True)["written"], range(4))) == 3
    assert kept(call, project) == [
        ("inscribed", f"Violated assumption: {ASSUMED[0]}"),
        ("observations", f"Held assumption: {ASSUMED[1]}"),
        ("observations", f"Unverified assumption: {ASSUMED[2]}"),
    ]
    assert (project / f"tmp/.rune-signals/.obs-{TEAM}_t1_assumption").exists()

    before = kept_file(project).read_bytes()
    shutil.rmtree(project / "tmp")
    task("flame.declare", assumptions=declaration())
    task("flame.outcome", complete=True)
    assert kept_file(project).read_bytes() == before
    with pytest.raises(EchokeepError, match="is complete"):
        task("flame.outcome", number=3, outcome="held")
    (team,) = call("flame.stats", project=project)["teams"]
    assert (team["held"], team["violated"], team["unverified"]) == (1, 1, 1)


def test_a_crash_after_the_append_does_not_double_it(task, call, project, monkeypatch):
    task("flame.declare", assumptions=declaration())
    with monkeypatch.context() as patch, pytest.raises(EchokeepError):
        patch.setattr(flame, "mark_kept", lambda *_: 1 / 0)
        task("flame.outcome", complete=True)
    shutil.rmtree(project / "tmp")
    assert task("flame.outcome", complete=True)["written"] == 0
    assert len(kept(call, project)) == 3


def test_nothing_is_written_where_rune_has_done_it(task, project):
    task("flame.declare", assumptions=declaration())
    write(project / f"tmp/.rune-signals/.obs-{TEAM}_t1_assumption", "")
    assert task("flame.outcome", complete=True)["completed"]
    assert not kept_file(project).exists()


def test_declaring_again_keeps_what_has_an_outcome(task):
    task("flame.declare", assumptions=declaration())
    task("flame.outcome", number=1, outcome="violated")
    task("flame.outcome", number=2, outcome="held")
    task("flame.declare", assumptions=declaration(*OTHERS, ASSUMED[1]))
    assert [(a["number"], a["outcome"]) for a in task("flame.outcome")["assumptions"]] == [
        (1, "UNVERIFIED"), (2, "UNVERIFIED"), (3, "HELD"), (4, "VIOLATED"),
    ]  # fmt: skip
    with pytest.raises(EchokeepError, match="no assumption 7; it has 1, 2, 3, 4"):
        task("flame.outcome", number=7, outcome="held")


def test_a_rune_workers_files_are_enough(task, call, project):
    sources(project)
    write(task_file(project), "".join(f"- [ASSUMPTION-{n}]: {text}\n" for n, text in enumerate(ASSUMED, 1)))
    write(project / "tmp/work/77/evidence/t1/report.md", report())
    violated = {"assumptions_violated": ["[ASSUMPTION-2] local time", OTHERS[0]]}
    write(project / "tmp/work/77/evidence/t1/summary.json", json.dumps(violated))
    assert not task("hook.flame_completion")["refused"]
    assert [tier for tier, _ in kept(call, project)] == ["observations", "inscribed", "observations", "inscribed"]


def test_a_worktrees_assumptions_go_to_the_main_checkout(task, project):
    commit_all(project)
    git(project, "worktree", "add", "-q", worktree := project.parent / "worktree")
    task("flame.declare", assumptions=declaration())
    assert task("flame.outcome", project=worktree, complete=True)["written"] == 3
    assert (kept_file(project).exists(), kept_file(worktree).exists()) == (True, False)


def test_secrets_and_private_text_reach_neither_store_nor_file(task, sandbox, project):
    secret = "ghp_" + "a1B2" * 9
    task("flame.declare", assumptions=declaration(*OTHERS, f"The token {secret} works <private>walrus</private>"))
    task("flame.outcome", number=3, outcome="held", note=f"Used {secret}")
    stored = sandbox.stored_bytes()
    task("flame.outcome", complete=True)
    for data in (stored, kept_file(project).read_bytes()):
        assert b"The token" in data and secret.encode() not in data and b"walrus" not in data


def violate_the_first(task):
    task("flame.declare", assumptions=declaration())
    task("flame.outcome", number=1, outcome="violated", note="A retry charged twice")
    task("flame.outcome", number=2, outcome="held", complete=True)


def test_only_a_violated_assumption_is_shown_again(task):
    violate_the_first(task)
    again = declaration(ASSUMED[1], "Calls to the payments API are idempotent", "The search API returns JSON pages")
    reply = task("flame.declare", "t2", assumptions=again)
    assert [(r["number"], r["entry"]["title"]) for r in reply["resembles"]] == [
        (2, f"Violated assumption: {ASSUMED[0]}")
    ]
    assert "A retry charged twice" in reply["warning"]


def test_runes_own_entries_are_shown_too(task, project):
    header = "## Assumption Echo — Task: {} (2026-03-14)\n- **layer**: inscribed\n- {}\n"
    entries = (("billing", f"Violated (1): {ASSUMED[0]}"), (ASSUMED[1], "Declared: 3 — all HELD or UNVERIFIED"))
    write(kept_file(project), "".join(header.format(*entry) for entry in entries))
    assert [r["number"] for r in task("flame.declare", assumptions=declaration())["resembles"]] == [1]
