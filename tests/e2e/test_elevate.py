import subprocess

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import ECHOKEEP, echoes, entry, write

SOURCE = (
    entry("Pools", "Size pools from the workers.", tier="Etched", date="2026-03-01", category="pattern")
    + entry("Noise", tier="Observations")
    + entry("Copied", source="`elevated:other@role`")
    + entry("Keys", "Rotate ghp_" + "a1" * 18, date="2026-03-02")
)


@pytest.fixture
def elevate_all(call, project):
    def elevate_all(**options):
        ids = [e["id"] for e in call("elevate.candidates", project=project, domain="backend")["candidates"]]
        return call("elevate", project=project, domain="backend", ids=ids, **options)

    return elevate_all


def test_elevation_from_the_list_to_another_project(sandbox, project):
    source, target = write(echoes(project, "planner"), SOURCE), sandbox.home.global_echoes / "MEMORY.md"
    (other := sandbox.root / "other").mkdir()
    sandbox.start(project, other)
    for wrong in ([], ["--scope", "cooking"]):
        assert "backend, frontend, devops" in sandbox.run("elevate", *wrong, code=2).stderr
    assert "no echoes" in sandbox.run("elevate", "--scope", "backend", cwd=other, code=1).stderr
    assert sandbox.run("elevate", "--scope", "backend", stdin="cancel\n").stdout.splitlines() == [
        "1. [etched] Pools (2026-03-01) — planner",
        "2. [inscribed] Keys (2026-03-02) — planner",
        "Cancelled.",
    ]
    sandbox.run("elevate", "--scope", "backend", "--select", "1,3", code=2)
    assert not target.exists()

    sandbox.ask("search", project=project, query="pools")
    sandbox.run("elevate", "--scope", "backend", stdin="1\n")
    assert sandbox.run("elevate", "--scope", "Backend", "--select", "all").stdout.splitlines()[-2:] == [
        "Skipping 'Pools' — already elevated",
        "Elevated 1 entries to global scope (domain: backend). Skipped 1 duplicates.",
    ]
    assert source.read_text() == SOURCE
    assert "ghp_" not in target.read_text()
    assert (
        ")\n\n**Source**: `elevated:project@planner`\n**Category**: pattern\n**Domain**: backend\n\nSize"
        in target.read_text()
    )
    assert target.with_name(".global-echo-dirty").exists()
    assert [e["access_count"] for e in sandbox.ask("list", project=other, scope="global")["entries"]] == [0, 0]
    found = sandbox.mcp(lambda call, _: call("echo_search", query="pools", scope="global"), cwd=other)
    assert [(e["tags"], e["source_scope"]) for e in found["entries"]] == [("Pools", "global")]


@pytest.mark.parametrize("running", [False, True])
def test_four_processes_at_once_add_each_entry_once(sandbox, project, running):
    write(echoes(project), SOURCE)
    if running:
        sandbox.start(project)
    command = [*ECHOKEEP, "elevate", "--scope", "general", "--select", "all", "--yes"]
    processes = [subprocess.Popen(command, cwd=project, env=sandbox.env, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait(180) for process in processes] == [0] * 4
    assert (sandbox.home.global_echoes / "MEMORY.md").read_text().count("## Inscribed") == 2


def test_another_day_adds_nothing(project, clock, elevate_all):
    write(echoes(project), SOURCE)
    elevate_all()
    clock.advance(days=3)
    write(echoes(project), SOURCE.replace("Size pools", "SIZE POOLS"))
    assert elevate_all()["skipped"] == ["Pools", "Keys"]


def test_past_fifty_it_warns_and_asks(sandbox, project):
    target = write(
        sandbox.home.global_echoes / "MEMORY.md", "".join(entry(f"E{n}", source="`elevated:a@b`") for n in range(49))
    )
    write(sandbox.home.global_echoes / "doc-packs/web/MEMORY.md", "".join(entry(f"D{n}") for n in range(9)))
    write(echoes(project), SOURCE)
    sandbox.start(project)
    assert sandbox.run("elevate", "--scope", "general", "--select", "1").stderr == ""
    before = target.read_bytes()
    assert "archiving the oldest" in sandbox.run("elevate", "--scope", "general", "--select", "2", code=1).stderr
    assert target.read_bytes() == before
    assert sandbox.json("elevate", "--scope", "general", "--select", "2", "--yes")["total"] == 51


def test_a_lock_that_stays_held_is_an_error_with_nothing_written(sandbox, project, elevate_all):
    write(echoes(project), SOURCE)
    (sandbox.home.global_echoes / ".lock").mkdir(parents=True)
    with pytest.raises(EchokeepError, match="holds this lock"):
        elevate_all()
    assert [path.name for path in sandbox.home.global_echoes.iterdir()] == [".lock"]


def test_a_source_that_now_leads_outside_is_refused(call, project, tmp_path, elevate_all):
    file = write(echoes(project), SOURCE)
    call("list", project=project)
    file.symlink_to(file.rename(tmp_path / "outside.md"))
    with pytest.raises(EchokeepError, match="leads out"):
        elevate_all()


def test_domains_come_from_runes_settings(sandbox, call, project):
    write(echoes(project), SOURCE)
    write(sandbox.home.claude_dir / "talisman.yml", "echoes: {global: {domains: [mobile]}}")
    assert call("elevate.candidates", project=project, domain="mobile")["domain"] == "mobile"
    write(project / ".rune/talisman.yml", "\ufeffechoes:\r\n  global:\r\n    domains:\r\n      - Games\r\n")
    with pytest.raises(EchokeepError, match=r"Valid domains: games$"):
        call("elevate.candidates", project=project, domain="mobile")
    write(project / ".rune/talisman.yml", "echoes: [")
    with pytest.raises(EchokeepError, match=r"talisman\.yml: not valid YAML"):
        call("elevate.candidates", project=project, domain="mobile")
