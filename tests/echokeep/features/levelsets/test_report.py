import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.features.levelsets import sections
from echokeep.features.levelsets.off_record import on_the_record
from echokeep.features.levelsets.report import read_report
from tests.support.levelsets import ROUGH, SECRET, report
from tests.support.sandbox import write


@pytest.fixture
def read(project):
    return lambda text, name="LEVELSET-x.md": read_report(text, project / name, project)


def test_a_clean_report_lacks_nothing(read):
    found = read(report(commit="364C2BD", pending=["Retry: budget?", "[x] finished", "[ ] Write docs"]))
    assert (found.conversation, found.tier, found.role, found.commit) == ("alpha", 1, "builder", "364c2bd")
    assert found.unresolved == ["Retry: budget?", "Write docs"]
    assert found.shortcomings() == []


def test_broken_front_matter_and_reworded_headings_are_read(read):
    found = read(ROUGH)
    assert (found.conversation, found.tier, found.date) == ("Archivist: vault", 3, "2026-06-01")
    assert list(found.made) == ["src/api.py", "notes/plan.md"]
    assert found.unresolved == ["Who carries the plan over?"]
    assert (found.missing_sections, found.empty_sections) == ([], [])
    assert found.missing_fields == ["primary_role", "last_known_repo_state", "vault_file_count", "status"]
    assert found.record.lines == [19, 22, 26]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: f"```markdown\n{text}```\n",
        lambda text: f"\n\n# A title\n\n{text}",
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("## ", "### IV. "),
        lambda text: text.replace("## ", "# "),
        lambda text: text.replace("\n- ", "\n• "),
        lambda text: text.replace("## Production", "Production\n----------"),
        lambda text: "\n".join(f"**{line[3:]}:**" if line[:3] == "## " else line for line in text.split("\n")),
        lambda text: "\n".join(f"1. {line[3:].upper()}" if line[:3] == "## " else line for line in text.split("\n")),
        lambda text: text.replace("The repository.", "```\n## Unresolved\n- not this\n```"),
        lambda text: text.replace("The repository.", "```\nleft open"),
    ],
)
def test_other_spellings_give_the_same_report(read, respell):
    found = read(respell(report(pending=["One thing"])))
    assert (found.conversation, list(found.made), found.unresolved) == ("alpha", ["src/api.py"], ["One thing"])
    assert found.shortcomings() == []


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("WHAT I’VE DONE", sections.PRODUCTION),
        ("What I haven't done", sections.UNRESOLVED),
        ("3) Production (nothing pending)", sections.PRODUCTION),
        ("Source files changed", sections.PRODUCTION),
        ("Open Questions", sections.UNRESOLVED),
        ("Role change", sections.ROLE_CHANGE),
        ("Appendix", None),
    ],
)
def test_headings(heading, name):
    assert sections.section_of(heading) == name


def test_with_no_front_matter_the_body_and_then_the_name_say_whose_it_is(read):
    found = read("## Identity\n- **Name:** Scout\n- **Tier**: two\n\n## Role Change\nFrom scribe to scout.\n")
    assert (found.conversation, found.tier, found.role_change) == ("Scout", 2, ["From scribe to scout."])
    assert len(found.missing_fields) == 6
    found = read("Words.", "levelset-v3.2-code_authority-2026-03-11.md")
    assert (found.conversation, found.date) == ("code-authority", "2026-03-11")


def test_an_ambiguous_date_is_named(read):
    assert "more than one way" in read(report(date="01/02/2026")).problems[0]


@pytest.mark.parametrize(
    ("production", "paths"),
    [
        ("- a.py, **docs/b.md** (new) and `src\\c.py:4-9`.", ["src/c.py", "a.py", "docs/b.md"]),
        (
            "Wrote `!ADMIN/My Note.md`, [[Plan|it]] and [this](docs/a%20b.md).",
            ["!ADMIN/My Note.md", "Plan.md", "docs/a b.md"],
        ),
        ("- Ran `pytest tests/a.py` on `origin/main` with Node.js, e.g. `os.path`, and/or v1.2", []),
        ("- `src/`, `src/*.py`, https://example.invalid/a.md", []),
        ("- `scripts/lint`, Makefile, `ROOT/x.py`", ["scripts/lint", "x.py", "Makefile"]),
        ("- Read `a.py`\n- README.md\n- Reviewed and fixed `b.py`\n### Not touched\n- c.py", ["README.md", "b.py"]),
        ("```\nM a.py\npytest b.py\n```\nFile | Note\n--|--\nc.py | new", ["a.py", "c.py"]),
    ],
)
def test_paths(read, project, production, paths):
    write(project / "scripts" / "lint", "")
    write(project / "Makefile", "")
    assert list(read(f"## Production\n{production}\n".replace("ROOT", str(project))).made) == paths


@pytest.mark.parametrize(
    "text",
    [
        "- kept\n- Off the record: hush\n  hush\n\n  - hush\n- kept",
        "- kept\n- hush (OFF-THE-RECORD)\nhush\n- kept",
        "kept\n\nhush, off the\nrecord, hush\n\nkept",
        "kept\n\n**Off the record:**\n\n- hush\n\nhush\n\n**On the record:**\nkept",
        "kept\n\nThese are off‑the‑record:\n\n- hush\n\n- hush\n\nkept",
        "kept\n\n<!-- off the record -->\n\nhush\n\n## kept",
        "## kept\n### hush — off the record\nhush\n#### hush\n**Production**\nhush\n### kept",
        "| kept |\n|---|\n| hush off_the_record |\n| kept |",
        "kept\n\n| hush | Off the record |\n|---|---|\n| hush | hush |\n\nkept",
        "kept <PRIVATE>hush\n\n## hush\n</private> kept",
        "kept <private>hush</private> kept <private>hush\n\n## hush",
        "kept\n\n> Off the record\n>\n> hush\n\nkept",
        "kept\n```\nhush # off the record\n\nhush\n```\nkept",
        "---\nstatus: kept\nnote: off the record\n  hush\noff_the_record:\n  hush: hush\n---\nkept",
        "## Sourcing (on or off the record)\n- kept\n- off the record: hush\n- kept, to kick off the recording",
        f"kept {SECRET} kept",
    ],
)
def test_what_is_off_the_record_goes_and_the_rest_stays(text):
    public = on_the_record(text).public
    assert "hush" not in public and SECRET not in public
    assert public.count("kept") == 2


def test_a_section_that_is_wholly_withheld_is_not_missing(read):
    found = read(report().replace("## Sourcing\n\nOn the record.", "## Sources (off the record)\n\nhush"))
    assert found.shortcomings() == []
    assert "hush" not in found.body


PIECES = ["", "---", "a: b", "## Production", "### x", "- `a.py`", "  - y", "| a |", "|---|", "```", "**B**", "words"]


@given(st.lists(st.sampled_from([*PIECES, "- hush off the record", "<private>hush</private>", "hush: off-the-record"])))
def test_no_arrangement_lets_a_labelled_line_through(project, lines):
    found = read_report("\n".join(lines), project / "LEVELSET.md", project)
    assert "hush" not in repr([value for name, value in vars(found).items() if name != "record"])
    assert "hush" not in found.record.public
