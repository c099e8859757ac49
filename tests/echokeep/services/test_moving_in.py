"""The samples have the shapes that basic-memory 0.24, the MCP memory server 2026.8 and claude-mem 13 write."""

import json
import sqlite3
from contextlib import closing

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import write

NOTE = """---
title: 'Deploy: the walrus way'
type: note
permalink: main/ops/deploy-the-walrus-way
tags:
- deploy
- blue green
---

# Deploy
We deploy on Tuesdays.

## Observations
- [decision] Blue-green only #deploy
"""
BANK = "# System Patterns\n\nHow it fits.\n\n## Queues\n\n### Retries\n\nRetry once.\n\n```sh\n# no heading\n```\n"
GRAPH = [
    {"type": "entity", "name": "Billing", "entityType": "service", "observations": ["Retries twice"]},
    {"type": "relation", "from": "Billing", "to": "Ledger", "relationType": "calls"},
    {"type": "relation", "from": "Shop", "to": "Billing", "relationType": "calls"},
]


@pytest.fixture
def bring(call, project):
    return lambda path, **options: call("import", file=path, folder=project, **options)


@pytest.fixture
def notes(call, project):
    return lambda: sorted((found["title"], found["content"]) for found in call("list", project=project)["entries"])


@pytest.fixture
def graph(tmp_path):
    return write(tmp_path / "memory.jsonl", "\n".join(map(json.dumps, GRAPH)))


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "claude-mem.db")) as db, db:
        db.execute(
            "CREATE TABLE observations (id INTEGER PRIMARY KEY, project, text, type, title, subtitle, facts,"
            " narrative, concepts, files_modified, created_at)"
        )
        db.execute("CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, project, request, learned, created_at)")
        then = "2025-03-01T00:00:00.000Z"
        db.executemany(
            "INSERT INTO observations VALUES (NULL, ?, NULL, 'bugfix', 'Rounding', NULL, ?, ?, '[]', '[]', ?)",
            [
                ("project", '["Use integers"]', "The cart drifted.", then),
                ("project/worktree", "not a list", "The tax drifted.", then),
                ("blog", "[]", "The blog drifted.", then),
            ],
        )
        db.execute("INSERT INTO session_summaries VALUES (1, 'project', 'Fix it', 'Floats drift', ?)", (then,))
    return tmp_path / "claude-mem.db"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_note_stays_whole_and_a_document_is_cut_at_its_headings(bring, notes, tmp_path, saved):
    write(tmp_path / "notes/ops/Deploy.md", saved(NOTE))
    write(tmp_path / "notes/systemPatterns.MD", saved(BANK))
    write(tmp_path / "notes/.obsidian/hidden.md", "Not a note.")
    assert bring(tmp_path / "notes")["added"] == 3
    assert notes() == [
        ("Deploy: the walrus way", "We deploy on Tuesdays.\n\n## Observations\n- [decision] Blue-green only #deploy"),
        ("System Patterns", "How it fits."),
        ("System Patterns › Queues › Retries", "Retry once.\n\n```sh\n# no heading\n```"),
    ]


def test_an_entity_lists_its_observations_and_relations(bring, notes, graph):
    assert bring(graph)["format"] == "mcp-memory"
    assert notes() == [("Billing", "- Retries twice\n- Billing calls Ledger"), ("Shop", "- Shop calls Billing")]


def test_claude_mem_gives_this_projects_rows_and_old_ones_can_be_found(bring, notes, call, project, database):
    before = database.read_bytes()
    assert bring(database)["left_out"] == {"blog": 1}
    assert notes() == [
        ("Rounding", "The cart drifted.\n\n- Use integers"),
        ("Rounding", "The tax drifted.\n\n- not a list"),
        ("Session: Fix it", "Learned: Floats drift"),
    ]
    call("job.run", name="graduation")
    [found] = call("search", project=project, query="cart")["results"]
    assert (found["date"], found["layer"]) == ("2025-03-01", "working")
    assert database.read_bytes() == before
    assert bring(database, name="blog")["added"] == 1
    assert len(notes()) == 4
    with pytest.raises(EchokeepError, match="it has blog, project"):
        bring(database, name="shop")


def test_importing_again_or_from_a_copy_doubles_nothing(bring, notes, tmp_path, graph, database):
    for file in (write(tmp_path / "bank.md", BANK), graph, database):
        added = bring(file)["added"]
        before = notes()
        for again in (file, write(tmp_path / "copy" / file.name, file.read_bytes())):
            assert (bring(again)["added"], bring(again)["matched"], notes()) == (0, added, before)


def test_a_later_import_updates_and_deletes_nothing(bring, notes, tmp_path):
    file = write(tmp_path / "a/notes.md", "## One\nFirst.\n## Two\nSecond.\n")
    bring(file)
    bring(write(file, "## One\nFirst, corrected.\n"))
    bring(write(tmp_path / "b/notes.md", "## One\nAnother note of that name.\n"))
    assert [content for _, content in notes()] == ["Another note of that name.", "First, corrected.", "Second."]


def test_a_long_note_loses_no_line_and_a_private_one_is_dropped(bring, notes, tmp_path, sandbox):
    lines = [f"Line {number} of a very long note." for number in range(5000)]
    bring(write(tmp_path / "long.md", "\n".join(lines) + "\n<private>\n## Hidden\nzanzibar\n</private>\n"))
    assert [line for _, content in notes() for line in content.split("\n")] == lines
    assert b"zanzibar" not in sandbox.stored_bytes()


def test_a_bad_file_is_named_and_nothing_is_stored(bring, notes, tmp_path, graph):
    write(tmp_path / "notes/good.md", "Fine.")
    write(tmp_path / "notes/latin.md", b"caf\xe9")
    write(graph, graph.read_text() + '\n{"type": "entity"}')
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE other (x)")
    for name, message in {
        "notes": "latin.md: line 1 is not UTF-8",
        graph.name: "line 4: `name`",
        "other.db": "not claude-mem's",
    }.items():
        with pytest.raises(EchokeepError, match=message):
            bring(tmp_path / name)
    assert bring(tmp_path / "notes/good.md", dry_run=True)["lines"] == {"note": 1}
    assert notes() == []
