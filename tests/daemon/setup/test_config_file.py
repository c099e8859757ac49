import json
import os
import tomllib
from functools import partial

import pytest

from daemon.setup.config_file import edit_file
from daemon.setup.hook_groups import add_hooks, remove_hooks
from daemon.setup.servers import add_server, remove_server
from echokeep.base.errors import EchokeepError
from tests.support.sandbox import write


def key_of(file):
    return "mcp_servers" if file.suffix == ".toml" else "mcpServers"


def add(file, *, rune=False, **options):
    edit = partial(add_server, key=key_of(file), rune=rune, arguments=[], kind=None, tools="all")
    return edit_file(file, edit, dry_run=False, **options)


def remove(file):
    return edit_file(file, partial(remove_server, key=key_of(file)), dry_run=False)


def hook(file, edit=None):
    return edit_file(file, edit or partial(add_hooks, client="claude"), dry_run=False)


def parsed(file):
    return (tomllib if file.suffix == ".toml" else json).loads(file.read_bytes().decode("utf-8-sig"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{\n  "theme": "dunkelgrün"\n}'),
        ("a.json", '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"other": {\r\n\t\t\t"url": "x"\r\n\t\t}\r\n\t}\r\n}\r\n'),
        ("a.json", '{\n    "cut": "half a pair \\ud83d",\n    "big": 12345678901234567890\n}\n'),
        ("a.toml", "# mine\nmodel = 'x'  # why\n"),
        ("a.toml", "# only a comment\n"),
        (
            "a.toml",
            '[mcp_servers.other]  # kept\r\ncommand = "x"\r\n\r\n# about tui\r\n[tui]\r\nanimations = false\r\n',
        ),
        ("a.toml", '[mcp_servers.a]\ncommand = "x"\n\n[tui]\nx = 1\n\n[mcp_servers.b]\ncommand = "y"\n'),
    ],
)
def test_adding_and_removing_gives_back_the_same_bytes(tmp_path, name, text):
    file = write(tmp_path / name, text)
    before = parsed(file)
    assert add(file) == "updated"
    after = parsed(file)
    assert after[key_of(file)].pop("echokeep")["args"][-1] == "mcp"
    assert after == {key_of(file): {}} | before
    written = file.stat().st_mtime_ns, file.stat().st_ino
    assert (add(file), file.stat().st_mtime_ns, file.stat().st_ino) == ("unchanged", *written)
    assert (remove(file), file.read_bytes()) == ("updated", text.encode())
    assert remove(file) == "unchanged"


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { a = { command = "x" } }\nmodel = "m"\n',
        'mcp_servers.a.command = "x"\nmodel = "m"\n',
        'model = "m"\n[mcp_servers]\na = { command = "x" }',
    ],
)
def test_other_spellings_of_a_toml_table(tmp_path, text):
    file = write(tmp_path / "a.toml", text)
    add(file)
    assert (parsed(file)["mcp_servers"].keys(), parsed(file)["model"]) == ({"a", "echokeep"}, "m")
    remove(file)
    assert parsed(file) == tomllib.loads(text)


def test_a_comment_written_below_our_table_outlives_it(tmp_path):
    file = tmp_path / "a.toml"
    add(file)
    write(file, file.read_text() + "\n# about tui\n[tui]\nx = 1\n")
    add(file, rune=True)
    assert "# about tui\n[tui]" in file.read_text()
    remove(file)
    assert file.read_text().strip() == "# about tui\n[tui]\nx = 1"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{\n  // mine\n  "a": 1\n}', "line 2"),
        ("a.json", "[]", "object"),
        ("a.json", '{"a": 1, "a": 2}', "`a` appears twice"),
        ("a.json", '{"mcpServers": []}', "`mcpServers`"),
        ("a.json", '{"mcpServers": {"echokeep": {"command": "other", "args": []}}}', "another MCP server"),
        ("a.json", b'{"a": "\xe9"}', "UTF-8"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.toml", "a = 1\nb = \n", "line 2"),
        ("a.toml", "[a]\nb = 1\nb = 2\n", "not valid TOML"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_not_understood_is_left_untouched(tmp_path, name, text, cause):
    file = write(tmp_path / name, text)
    before = file.read_bytes()
    with pytest.raises(EchokeepError, match=cause):
        add(file)
    assert file.read_bytes() == before


def test_links_and_modes_are_kept(tmp_path):
    real = write(tmp_path / "dotfiles" / "a.json", "")
    real.chmod(0o666)
    link = tmp_path / "a.json"
    link.symlink_to(real)
    add(link)
    assert "mcpServers" in parsed(real)
    remove(link)
    assert (link.is_symlink(), parsed(real), real.stat().st_mode & 0o777) == (True, {}, 0o666)
    real.chmod(0o444)
    with pytest.raises(EchokeepError, match="read-only"):
        add(link)


def test_a_link_out_of_the_project_is_not_followed(tmp_path, project):
    outside = write(tmp_path / "a.json", "{}")
    (project / "a.json").symlink_to(outside)
    with pytest.raises(EchokeepError, match="symbolic link"):
        add(project / "a.json", within=project)
    assert outside.read_text() == "{}"


def test_a_write_by_the_harness_during_the_edit_is_kept(tmp_path):
    file = write(tmp_path / "a.json", "{}")

    def edit(document):
        if "theirs" not in document:
            write(file, '{"theirs": 1}')
        document["ours"] = 2

    edit_file(file, edit, dry_run=False)
    assert parsed(file) == {"theirs": 1, "ours": 2}


@pytest.mark.parametrize("name", ["a.json", "a.toml"])
def test_an_older_entry_is_brought_up_to_date_and_keeps_what_was_added(tmp_path, name):
    file = tmp_path / name
    old = {"command": "/gone/echokeep", "args": ["mcp"], "timeout": 9, "env": {"MINE": "1", "BEETL_HOME": "/gone"}}
    edit_file(file, lambda document: document.update({key_of(file): {"echokeep": old}}), dry_run=False)
    add(file)
    assert parsed(file)[key_of(file)]["echokeep"]["command"] != old["command"]
    add(file, rune=True)
    assert add(file) == "unchanged"
    ((renamed, server),) = parsed(file)[key_of(file)].items()
    assert (renamed, server["timeout"]) == ("echo-search", 9)
    assert server["env"] == {"MINE": "1", "ECHOKEEP_HOME": os.environ["ECHOKEEP_HOME"]}
    assert (remove(file), file.exists()) == ("deleted", False)


def test_runes_own_server_is_neither_replaced_nor_removed(tmp_path):
    theirs = {"echo-search": {"command": "python3", "args": ["server.py"]}}
    file = write(tmp_path / "a.json", json.dumps({"mcpServers": theirs}))
    with pytest.raises(EchokeepError, match="`echo-search`"):
        add(file, rune=True)
    assert (add(file), remove(file), parsed(file)["mcpServers"]) == ("updated", "updated", theirs)


def test_other_peoples_hooks_stay_where_they_are(tmp_path):
    def group(*commands):
        return {"hooks": [{"type": "command", "command": command} for command in commands]}

    mine = group("echokeep hook session-start | tee log", "it's", "echo hook session-start")
    old = "'/gone/my tools/echokeep' hook session-start"
    others = {"Stop": [group("say done")], "Notification": []}
    file = write(
        tmp_path / "a.json", json.dumps({"hooks": {"SessionStart": [group(old), mine, group("a", old)], **others}})
    )
    assert (hook(file), hook(file)) == ("updated", "unchanged")
    ours, *rest = parsed(file)["hooks"]["SessionStart"]
    assert rest == [mine, group("a")] and "/gone" not in ours["hooks"][0]["command"]
    hook(file, remove_hooks)
    assert parsed(file) == {"hooks": {"SessionStart": rest, **others}}
