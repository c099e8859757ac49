import os

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.model.learnings import learnings
from echokeep.sources.echoes import writer
from tests.support.sandbox import echoes, entry, write


@pytest.fixture
def save(call, project):
    return lambda content, **options: call("save", project=project, content=content, **options)


def test_save_works_in_a_project_that_never_used_rune(call, tmp_path):
    (tmp_path / "fresh/.git").mkdir(parents=True)
    (tmp_path / "fresh/src").mkdir()
    saved = call("save", project=tmp_path / "fresh/src", content="Deploys wait for Monday.", title="Deploys")
    assert echoes(tmp_path / "fresh", "saved").read_text() == (
        "# Saved Echoes\n\n## Inscribed — Deploys (2026-06-01)\n\n"
        "**Source**: `echokeep:save`\n**Category**: general\n\nDeploys wait for Monday.\n"
    )
    assert (saved["status"], saved["entry"]["author"]) == ("saved", "tester")
    assert sorted(path.name for path in (tmp_path / "fresh").iterdir()) == [".git", ".rune", "src"]
    assert call("search", project=tmp_path / "fresh", query="monday")["results"][0]["id"] == saved["id"]


def test_the_file_gets_no_secret(save, project):
    token = "ghp_" + "a1" * 18
    saved = save(f"Use {token} <private>at home</private>.", tags=[token])
    assert "redacted:secret" in saved["entry"]["tags"]
    assert not any(text in echoes(project, "saved").read_text() for text in ("ghp_", "home"))


@pytest.mark.parametrize(
    "body", [f"Before\n{entry('Inner', tier='Etched')}After", "**Layer**: etched\nText", "```\nopen", "a </private> b"]
)
def test_a_hostile_body_stays_one_entry_and_hides_no_other(save, call, project, body):
    write(echoes(project, "saved"), entry("First", "<private>never closed") + entry("Second"))
    save(body, title="Mine\n## Etched — Forged")
    save("```\ncode\n```", title="Last")
    entries = call("list", project=project)["entries"]
    assert [(e["title"][:5], e["tier"]) for e in entries] == [
        (t, "inscribed") for t in ("First", "Secon", "Mine ", "Last")
    ]


def test_equal_content_is_one_entry(save, project):
    first = save("Deploys wait for Monday.")
    text = echoes(project, "saved").read_bytes()
    again = save("Deploys  wait for Monday.\r\n", title="Another title", role="other")
    assert (again["status"], again["id"]) == ("duplicate", first["id"])
    assert echoes(project, "saved").read_bytes() == text


def test_a_topic_key_supersedes_and_keeps_the_lineage(save, call, project):
    def current():
        return [r["content"] for r in call("search", project=project, query="port")["results"]]

    first = save("The port is 80.", topic_key="server/port")
    second = save("The port is 443.", topic_key="server/port")
    assert (second["superseded"], current()) == ([first["id"]], ["The port is 443."])
    old = call("show", project=project, id=first["id"])
    assert (old["state"], [x["id"] for x in old["links"] if x["kind"] == "supersedes"]) == (
        "superseded",
        [second["id"]],
    )
    save("The port is 80.", topic_key="server/port")
    assert current() == ["The port is 80."]


def test_save_returns_the_nearest_entries_and_links_them(save, call, project):
    near = save("Payments that timed out are retried once.")
    save("Buttons are blue.")
    saved = save("Payments that timed out are never retried.")
    assert [result["id"] for result in saved["nearest"]] == [near["id"]]
    assert [(x["kind"], x["id"]) for x in call("show", project=project, id=saved["id"])["links"]] == [
        ("related", near["id"])
    ]


def test_an_append_that_another_writer_replaced_is_made_again(save, project, monkeypatch):
    file, real = write(echoes(project, "saved"), entry("Old")), writer._append

    def append_then_lose(path, before, block):
        real(path, before, block)
        if b"Theirs" not in before:
            os.replace(write(path.with_name(".MEMORY.md.tmp"), before + entry("Theirs").encode()), path)

    monkeypatch.setattr(writer, "_append", append_then_lose)
    save("Ours.", title="Ours")
    assert [line.split()[3] for line in file.read_text().splitlines() if line.startswith("## ")] == [
        "Old",
        "Theirs",
        "Ours",
    ]


def test_a_file_keeps_its_line_ends_and_a_stale_lock_is_broken(save, project):
    before = entry("Old").replace("\n", "\r\n").encode()
    file = write(echoes(project, "saved"), before)
    (lock := project / "tmp/.rune-echo-lock-saved").mkdir(parents=True)
    os.utime(lock, (0, 0))
    save("New.")
    assert file.read_bytes().startswith(before)
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(b"\r\n")
    assert not lock.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"content": "x", "role": "../out"}, "role's name"),
        ({"content": "<private>all of it</private>"}, "nothing to save"),
        ({"content": "x" * 70_000}, "at most 65,536 bytes"),
        ({"content": "x", "confidence": "sure"}, "confidence"),
    ],
)
def test_a_bad_request_writes_nothing(save, project, options, message):
    with pytest.raises(EchokeepError, match=message):
        save(**options)
    assert list(project.iterdir()) == []


def test_learnings_are_picked_out_of_a_report():
    report = (
        "## Done\n- Renamed the module today\n\n## Key Learnings:\nThese stood out:\n"
        "1. The cache key needs the locale\n"
        "   or pages mix languages\n2. ok\n- <private>a hidden lesson here</private>\n\n## Next\n- Ship it on Monday\n"
        "```\nLesson: only quoted in code\n```\n**Gotcha**: tail hides the exit code\n"
    )
    assert learnings(report.replace("\n", "\r\n")) == [
        "The cache key needs the locale\n   or pages mix languages",
        "tail hides the exit code",
    ]
