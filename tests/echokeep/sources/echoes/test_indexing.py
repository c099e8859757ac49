import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echokeep.sources.echoes import parsing
from echokeep.sources.echoes.reader import read_echoes
from tests.support.sandbox import append, echoes, entry, write


def listed(call, project, **options):
    return call("list", project=project, **options)["entries"]


def findings(call):
    return [(finding["code"], finding["line"]) for finding in call("doctor")["findings"]]


def test_an_append_reads_only_the_tail(call, project, monkeypatch):
    file = write(echoes(project), "".join(entry(f"Old {n}") for n in range(50)))
    listed(call, project)
    seen = []
    monkeypatch.setattr(parsing, "read_echoes", lambda text, **more: seen.append(text) or read_echoes(text, **more))
    append(file, entry("New"))
    assert [(e["title"], e["line"]) for e in listed(call, project)[-2:]] == [("Old 49", 295), ("New", 301)]
    assert seen == [entry("Old 49") + entry("New")]


PIECES = st.sampled_from(
    [
        entry("A"),
        entry("B", "other"),
        "## Notes — C",
        " (2026-01-01)\n",
        "more\n",
        "```\n",
        "```py\n",
        "<private>",
        "</private>\n",
        "\r\n",
    ]
)


@settings(max_examples=40)
@given(pieces=st.lists(PIECES, min_size=1, max_size=7))
def test_appends_leave_what_a_whole_read_would(call, project, pieces):
    file = write(echoes(project), "")
    for piece in pieces:
        append(file, piece)
        entries = listed(call, project)
    whole = read_echoes(file.read_text(), role="reviewer").drafts
    assert [(e["title"], e["line"], e["content"]) for e in entries] == [(d.title, d.line, d.content) for d in whole]


def replace_with_fifo(file):
    file.unlink()
    os.mkfifo(file)


def replace_with_link(file):
    file.unlink()
    file.symlink_to(write(file.parents[3] / "outside.md", entry("Outside")))


def replace_with_folder(file):
    file.unlink()
    file.mkdir()


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda file: file.write_bytes(b"\x89PNG\0\0"), "FILE_BINARY"),
        (lambda file: file.write_text(entry("Wide"), encoding="utf-16"), "FILE_BINARY"),
        (lambda file: os.truncate(file, 65 * 2**20), "FILE_TOO_LARGE"),
        (replace_with_fifo, "FILE_NOT_REGULAR"),
        (replace_with_link, "SYMLINK_OUTSIDE"),
        (replace_with_folder, "FILE_UNREADABLE"),
    ],
)
def test_a_bad_file_is_a_finding_and_costs_nothing(call, project, damage, code):
    file = write(echoes(project), entry("Kept"))
    [before] = listed(call, project)
    damage(file)
    write(echoes(project, "second"), entry("Goes on"))
    assert [e["title"] for e in listed(call, project)] == ["Kept", "Goes on"]
    assert findings(call) == [(code, None)]
    file.rmdir() if file.is_dir() else file.unlink()
    write(file, entry("Kept"))
    assert findings(call) == []
    assert listed(call, project)[0] == before


def test_a_role_folder_that_leads_outside_is_not_read(call, project, tmp_path):
    write(tmp_path / "elsewhere" / "MEMORY.md", entry("Outside"))
    write(echoes(project), entry("Inside"))
    echoes(project, "linked").parent.symlink_to(tmp_path / "elsewhere")
    assert [e["title"] for e in listed(call, project)] == ["Inside"]
    assert findings(call) == [("SYMLINK_OUTSIDE", None)]


def test_one_invalid_byte_is_reported_with_its_line_and_drops_nothing(call, project):
    data = "".join(entry(f"Entry {n}") for n in range(500)).encode().replace(b"About Entry 250.", b"caf\xe9")
    file = write(echoes(project), data)
    assert len(listed(call, project)) == 500
    assert findings(call) == [("FILE_NOT_UTF8", 1505)]
    append(file, entry("Later"))
    assert findings(call) == [("FILE_NOT_UTF8", 1505)]
    assert file.read_bytes().startswith(data)


def test_a_secret_is_reported_with_its_line_until_it_is_removed(call, project):
    file = write(echoes(project), entry("Clean") + entry("Leak", "one\ntwo ghp_" + "a1" * 18))
    assert findings(call) == [("SECRET_IN_FILE", 12)]
    write(file, entry("Clean") + entry("Leak", "one\ntwo"))
    assert findings(call) == []


def test_an_entry_past_the_limit_is_truncated_and_reported(call, project):
    write(echoes(project), entry("Long", "é" * 40_000))
    [long] = listed(call, project)
    assert (len(long["content"].encode()), long["tags"]) == (65536, ["truncated"])
    assert findings(call) == [("ENTRY_TRUNCATED", 1)]


def test_global_echoes_and_doc_packs(call, project, sandbox):
    write(sandbox.home.global_echoes / "MEMORY.md", entry("Everywhere"))
    write(sandbox.home.global_echoes / "doc-packs/web/MEMORY.md", entry("Packed", tier="Traced", date="2020-01-01"))
    write(echoes(project).with_name(".MEMORY.md.a1b2c3"), entry("Temporary"))
    call("gc")
    assert listed(call, project) == []
    found = [
        (e["title"], e["tier"], e["layer"], e["source"], e["project"]) for e in listed(call, project, scope="global")
    ]
    assert found == [
        ("Everywhere", "inscribed", "episodic", "test", None),
        ("Packed", "etched", "semantic", "doc-pack:web test", None),
    ]


def test_an_entry_found_only_in_the_archive_is_archival(call, project):
    write(echoes(project), entry("Both"))
    write(echoes(project).parent / "archive/MEMORY-2026-05-01.md", entry("Both") + entry("Pruned", tier="Etched"))
    assert [(e["title"], e["layer"]) for e in listed(call, project)] == [("Both", "episodic"), ("Pruned", "archival")]
