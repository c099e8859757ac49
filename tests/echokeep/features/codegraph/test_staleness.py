import subprocess

import pytest

from echokeep.features.codegraph.mentions import mentions
from tests.support.sandbox import append, commit_all, echoes, entry, git, write

CHARGE = """def charge(order, card):
    total = sum(line.price for line in order.lines)
    if total > card.limit:
        raise Declined(card.number)
    return gateway.capture(card, total)
"""
REFUND = """def refund_order(order):
    for payment in reversed(order.payments):
        gateway.release(payment.token, payment.amount)
    order.state = "refunded"
"""
OTHER = "def refund_order(order):\n    return queue.publish(Event(kind=7, key=order.id), retries=3)\n"
BOTH = f"{CHARGE}\n\n{REFUND}"


@pytest.fixture
def stale(call, project):
    write(project / ".gitignore", ".rune/\n")
    write(project / "shop/billing.py", BOTH)
    commit_all(project)
    return lambda: [found["stale"] for found in call("stale.list", project=project)["entries"]]


@pytest.fixture
def remember(stale, project):
    def remember(body, **metadata):
        write(echoes(project), entry("Lesson", body, **metadata))
        assert stale() == []

    return remember


def change(project, text, path="shop/billing.py"):
    write(project / path, text)
    return commit_all(project)[:12]


@pytest.mark.parametrize(
    "cited",
    [
        "`charge` in `shop/billing.py`",
        "charge() in billing.py.",
        "`charge()`",
        "shop/billing.py::charge",
        "shop\\billing.py:1",
        "`shop.billing.charge`",
    ],
)
def test_deleting_a_cited_function_marks_the_entry_and_its_return_clears_it(project, stale, remember, cited):
    remember(f"Mind {cited}")
    change(project, BOTH + "\nLATER = 1\n")
    commit = change(project, REFUND)
    change(project, REFUND + "\nLATER = 2\n")
    [reason] = stale()
    assert reason == f"`charge` in shop/billing.py was deleted in commit {commit}"
    change(project, BOTH)
    assert stale() == []


@pytest.mark.parametrize("cited", ["`charge` in shop/billing.py", "shop/billing.py:2-4", "shop/billing.py#L3"])
def test_moves_formatting_and_edits_elsewhere_mark_nothing(project, stale, remember, cited):
    remember(f"Mind {cited}")
    git(project, "mv", "shop/billing.py", "shop/payments.py")
    commit_all(project)
    assert stale() == []
    change(project, f"import os\n\n{OTHER}\n\n{CHARGE}", "shop/payments.py")
    assert stale() == []
    formatted = CHARGE.replace("(card, total)", "(\n        card,\n        total,\n    )").replace("\n", "\r\n")
    change(project, "\ufeff" + formatted, "shop/payments.py")
    assert stale() == []
    write(project / "shop/cards.py", CHARGE)
    change(project, OTHER, "shop/payments.py")
    assert stale() == []
    commit = change(project, "", "shop/cards.py")
    assert commit in stale()[0]


def test_a_rewrite_marks_but_a_small_edit_or_new_comments_do_not(project, stale, remember):
    remember("refund_order releases in reverse.")
    essay = '    """' + " ".join(f"word{n}" for n in range(200)) + '"""\n'
    change(project, BOTH.replace('"refunded"', '"done"').replace("    for payment", essay + "    for payment"))
    assert stale() == []
    commit = change(project, CHARGE + OTHER)
    assert stale() == [f"`refund_order` in shop/billing.py was substantially changed in commit {commit}"]


def test_paths_folders_and_names_in_any_language(project, stale, remember):
    write(project / "app/my model.rb", "class User\n  def full_name\n    first + last\n  end\nend\n")
    write(project / "deploy/k8s/web.yml", "replicas: 3\n")
    write(project / "Dockerfile", "FROM scratch\n")
    commit_all(project)
    remember("See deploy/k8s/ and the Dockerfile, not gone/away.py.", evidence="`app/my model.rb` has full_name")
    git(project, "mv", "deploy", "ops")
    commit_all(project)
    assert stale() == []
    first = change(project, "class User\nend\n", "app/my model.rb")
    assert stale() == [f"`full_name` in app/my model.rb was deleted in commit {first}"]
    git(project, "rm", "-r", "ops", "Dockerfile")
    second = commit_all(project)[:12]
    assert stale()[0].startswith(f"Dockerfile was deleted in commit {second}; ")
    assert stale()[0].endswith("(and 1 more)")


def test_an_entry_about_uncommitted_code_is_not_marked_by_its_commit(project, stale, remember):
    write(project / "shop/billing.py", CHARGE + OTHER)
    remember("refund_order publishes an event.")
    git(project, "commit", "--allow-empty", "-m", "unrelated")
    assert stale() == []
    commit_all(project)
    assert stale() == []
    change(project, CHARGE)
    assert len(stale()) == 1


def test_an_entry_from_a_worktree_waits_for_its_branch(project, stale, call):
    side = project.parent / "side"
    git(project, "worktree", "add", "-b", "side", side)
    change(side, "def brand_new():\n    return 1\n", "shop/new.py")
    write(echoes(side), entry("Lesson", "Mind brand_new."))
    stale()
    assert stale() == []
    change(project, BOTH + "X = 1\n")
    assert stale() == []
    git(project, "merge", "side", "-m", "merge")
    assert stale() == []
    change(project, "", "shop/new.py")
    assert "brand_new" in stale()[0]


def test_a_mark_warns_ranks_lower_is_audited_and_can_be_confirmed(project, stale, remember, call):
    remember("refund_order releases payments.")
    append(echoes(project), entry("Other", "Support releases payments."))
    call("list", project=project)  # with no daemon, the command that meets a new entry runs the check itself
    change(project, CHARGE + OTHER)
    assert call("job.run", name="stale", dry_run=True)["marked"] == 1
    assert not any(found["stale"] for found in call("list", project=project)["entries"])
    assert call("job.run", name="stale")["marked"] == 1
    sound, marked = call("search", project=project, query="releases payments")["results"]
    assert not sound["warnings"]
    assert marked["warnings"][0].startswith("May be stale: `refund_order`")
    assert call("stale.confirm", project=project, id=marked["id"], actor="dev-a")["stale"] is None
    history = call("show", project=project, id=marked["id"])["history"]
    assert [(e["new"], e["actor"]) for e in history if e["action"] == "code"] == [
        ("stale", "daemon"),
        ("current", "dev-a"),
    ]
    change(project, OTHER)
    assert stale() == []
    change(project, REFUND)
    assert len(stale()) == 1


def test_an_edit_clears_the_mark_only_if_it_stops_citing_what_is_gone(project, stale, remember):
    remember("Mind refund_order.")
    change(project, CHARGE)
    assert len(stale()) == 1
    write(echoes(project), entry("Lesson", "Do mind refund_order."))
    assert len(stale()) == 1
    remember("Refunds are manual now.")


def test_a_name_with_two_definitions_is_tied_to_neither(project, stale, remember):
    change(project, OTHER, "shop/legacy.py")
    remember("Mind refund_order.")
    change(project, CHARGE)
    assert stale() == []


def test_search_favours_entries_tied_to_a_context_file_even_after_a_move(project, stale, remember, call):
    remember("Mind refund_order.")
    git(project, "mv", "shop", "store")
    commit_all(project)
    stale()

    def bonus(path):
        [result] = call("search", project=project, query="mind", context_files=[path], explain=True)["results"]
        return result["explain"]["factors"]["context"]

    assert bonus("store/billing.py") == bonus(project / "store/billing.py") > bonus("shop/billing.py")


def test_with_nothing_new_the_job_starts_no_process(remember, call, monkeypatch):
    remember("Mind refund_order.")
    monkeypatch.delattr(subprocess, "Popen")
    figures = call("job.run", name="stale")
    assert (figures["failed"], figures["changed"]) == (0, 0)


@pytest.mark.parametrize("unit", ["a", "a.", "a/", "`", "a::", "/[", "a(", "_", "a$"])
def test_long_runs_yield_few_mentions(unit):
    found = mentions(unit * 30_000)
    assert len(found.places) + len(found.names) < 5


def test_a_deleted_file_is_known_again_wherever_it_comes_back(project, stale, remember):
    remember("See shop/billing.py.")
    for home in ("shop/billing.py", "lib/bills.py"):
        git(project, "rm", "shop/billing.py")
        commit = commit_all(project)[:12]
        assert stale() == [f"shop/billing.py was deleted in commit {commit}"]
        change(project, BOTH, home)
        assert stale() == []
    older = git(project, "rev-parse", "HEAD~1")
    git(project, "checkout", "-q", older)
    assert stale() == [f"lib/bills.py was deleted as of commit {older[:12]}"]


def test_a_folder_is_gone_even_if_ignored_files_keep_it_on_disk(project, stale, remember):
    remember("See shop/ for that.")
    write(project / "shop/.rune/left-over", "")
    git(project, "rm", "shop/billing.py")
    commit_all(project)
    assert stale()[0].startswith("shop was deleted in commit")


@pytest.mark.parametrize("ruined", [b"\0" * 23, b"ref: refs/\0\0\0", b"\xff\xfe"])
def test_a_ruined_head_in_one_project_does_not_stop_the_check_of_the_next(sandbox, project, remember, call, ruined):
    remember("`charge` in `shop/billing.py`")
    first = sandbox.root / "a-first"
    write(echoes(first), entry("Other", "See `pool.py`."))
    write(first / "pool.py", "SIZE = 4\n")
    commit_all(first)
    call("project.add", paths=[first])
    (first / ".git/HEAD").write_bytes(ruined)
    change(project, REFUND)
    assert call("job.run", name="stale")["marked"] == 1
