import json

import pytest

from tests.support.sandbox import commit_all, echoes, entry, git, write

FILES = {
    ".gitignore": "dist/\n.env.local\n",
    "Makefile": "test lint: deps\n\tpytest\ndeps:\n\tuv sync\n",
    "justfile": "alias b := build\n\n@build target='all':\n    cargo build\n",
    "web/package.json": json.dumps({"scripts": {"test:e2e": "playwright test", "dev": "vite"}}),
    "shop/billing.py": "from lib import library_call\n\n\ndef charge_card(order):\n    return library_call(order)\n",
    "shop/orders.py": "class Order:\n    pass\n",
    "scripts/seed.sh": "echo seeded\n",
    "uv.lock": "".join(f"alpha{n} = {n}\n" for n in range(50)),
}
REMOVALS = [
    ("Seed with `scripts/seed.sh`.", "scripts/seed.sh", None),
    ("See [the script](scripts/seed.sh).", "scripts/seed.sh", None),
    ("Scripts live in `scripts/`.", "scripts/seed.sh", None),
    ("Never edit scripts/seed.sh by hand.", "scripts/seed.sh", None),
    ("Pay through `charge_card()`.", "shop/billing.py", "# charge_card went\n"),
    ("Pass an `Order`, e.g. a new one.", "shop/orders.py", ""),
    ("Run `make lint` first.", "Makefile", "include common.mk\ntest:\n\tpytest\n"),
    ("Run `make lint` first.", "Makefile", None),
    ("Run `just build` first.", "justfile", "compile:\n    cargo build\n"),
    ("Run `cd web && npm run test:e2e`.", "web/package.json", '{"scripts": {"dev": "vite"}}'),
    ("Start with `yarn dev`.", "web/package.json", "{}"),
]


@pytest.fixture
def stale(call, project):
    for path, text in FILES.items():
        write(project / path, text)
    commit_all(project)
    return lambda: [(f["line"], f["message"]) for f in call("doctor")["findings"] if f["code"] == "RULE_STALE"]


def change(project, path, text):
    (project / path).unlink() if text is None else write(project / path, text)
    if text is None and path.startswith("scripts/"):
        (project / "scripts").rmdir()
    return commit_all(project)


@pytest.mark.parametrize("seen_before", [True, False], ids=["while watched", "on the first day"])
@pytest.mark.parametrize(("rule", "path", "text"), REMOVALS)
def test_doctor_names_the_line_that_cites_what_is_gone(project, stale, rule, path, text, seen_before):
    write(project / "AGENTS.md", f"# Work\n\n- Be brief.\n- {rule}\n")
    if seen_before:
        assert stale() == []
    change(project, path, text)
    assert [line for line, _ in stale()] == [4]
    write(project / path, FILES[path])
    assert stale() == []


def test_the_line_is_that_of_the_command_in_a_code_block(call, project, stale):
    write(project / "AGENTS.md", "Checks:\n\n```sh\nmake test  # quick\nmake typecheck\n./scripts/e2e.sh\n```\n")
    assert sorted(stale()) == [
        (5, "line 5: `make typecheck` is not defined"),
        (6, "line 6: `scripts/e2e.sh` does not exist"),
    ]
    assert len(call("stale.list", project=project)["entries"]) == 1


def test_a_moved_file_is_gone_until_the_rule_is_corrected(project, stale):
    write(project / "AGENTS.md", "Billing is in `shop/billing.py`.\n")
    assert stale() == []
    git(project, "mv", "shop/billing.py", "shop/pay.py")
    commit_all(project)
    assert stale() == [(1, "line 1: `shop/billing.py` no longer exists")]
    write(project / "AGENTS.md", "Billing is in `shop/pay.py`.\n")
    assert stale() == []


def test_a_confirmed_rule_stays_confirmed(call, project, stale):
    write(project / "AGENTS.md", "Run `make deploy`, then `make test`.\n")
    [found] = call("stale.list", project=project)["entries"]
    call("stale.confirm", project=project, id=found["id"], actor="tester")
    change(project, "other.txt", "x")
    assert stale() == []


def test_what_raises_no_alarm(project, stale):
    rules = [
        "Never use pip: `uv.lock` pins everything.",
        "Pay through `charge_card()` in `shop/billing.py`, and not around `library_call`.",
        "`scripts/seed.sh` was removed.",
        "Do not add `scripts/seed.sh` again.",
        "Name a module for its job, e.g. `shop/refunds.py`.",
        "Put a view in `shop/<name>.py`, `shop/*_view.py` or `shop/my_view.py`.",
        "Bundles land in `dist/app.js`, and secrets in `.env.local`.",
        "Import `github.com/pkg/errors`, send `application/json`, and read https://example.org/shop/guide.md.",
        "Please make sure, and just run it.",
        "Run `make -C vendor all`, `make test`, `just b`, `npm install`, `yarn jest` and `npm run dev`.",
        "Backports go to the branch `shop/2.x`.",
        "Use `useState` and `snake_case`.",
        "If it exists, read `shop/notes.md`.",
    ]
    write(project / "AGENTS.md", "".join(f"- {rule}\n" for rule in rules))
    write(project / "shop/AGENTS.md", "- See `orders.py` and [the lock](../uv.lock).\n")
    assert stale() == []
    write(project / "uv.lock", "other = 1\n")
    write(project / "shop/billing.py", "def charge_card(*, wholly, different):\n    raise NotImplementedError\n")
    change(project, "scripts/seed.sh", None)
    assert stale() == []


def test_an_echo_outlives_changes_to_a_lock_file_but_not_its_task(call, project, stale):
    write(echoes(project), entry("Never use pip", "It ignores `uv.lock`. Run `make deps`."))
    marks = lambda: [found["stale"] for found in call("stale.list", project=project)["entries"]]  # noqa: E731
    assert marks() == []
    change(project, "uv.lock", "other = 1\n")
    assert marks() == []
    change(project, "Makefile", "test:\n")
    assert marks() == ["`make deps` is no longer defined"]
