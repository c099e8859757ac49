import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.model.entries import Draft
from echokeep.sources.echoes.reader import read_echoes
from echokeep.sources.echoes.writer import render
from tests.support.sandbox import echoes, entry, write

EVERY_SHAPE = """# Reviewer Echoes

## Inscribed — Retry budgets belong to the caller (2026-03-11)

**Source**: `rune:review 93ce24`
**Category**: pattern
**Confidence**: HIGH (three reviewers agreed)

Body.

### A subheading
**Source**: still the body

---

### [2026-03-12] Pattern: Pool size follows the worker count
- **layer**: etched
- **source**: rune:audit
- **confidence**: 0.85
- **evidence**: `db/pool.py:41` — sized from WORKERS
- **verified**: 2026-03-12
- **supersedes**: none
- Pool body.
## Cache keys include the locale
- **layer**: traced
- **confidence**: MEDIUM
- **date**: 2026-03-13
- **tags**: cache, `i18n`
- **category**: Tech-Debt

Cache body.

## Assumption Echo — Task: add retries (2026-03-14)
- **layer**: observations

## Consolidated — Shell [bash] patterns - part (2) (2026-02 to 2026-03)

- **Quote everything**: always.
- **Exit codes**: check them.

## Etched – Promoted (2026-03-15)
- **layer**: observations
- Kept.
"""


def read(text):
    return read_echoes(text, role="r")


def titles(text):
    return [draft.title for draft in read(text).drafts]


def test_every_shape():
    reading = read(EVERY_SHAPE)
    assert [(d.title, d.tier, d.date, d.confidence, d.category, d.line) for d in reading.drafts] == [
        ("Retry budgets belong to the caller", "inscribed", "2026-03-11", 0.9, "pattern", 3),
        ("Pattern: Pool size follows the worker count", "etched", "2026-03-12", 0.85, "pattern", 16),
        ("Cache keys include the locale", "traced", "2026-03-13", 0.7, "Tech-Debt", 24),
        ("Assumption Echo — Task: add retries", "observations", "2026-03-14", 0.9, "general", 33),
        ("Shell [bash] patterns - part (2)", "inscribed", "2026-03-31", 0.9, "general", 36),
        ("Promoted", "etched", "2026-03-15", 0.9, "general", 41),
    ]
    first, pool, cache, _, shell, _ = reading.drafts
    assert (first.source, first.content) == (
        "rune:review 93ce24",
        "Body.\n\n### A subheading\n**Source**: still the body",
    )
    assert (pool.content, pool.evidence, pool.supersedes) == (
        "- Pool body.",
        "`db/pool.py:41` — sized from WORKERS",
        None,
    )
    assert cache.tags == ("cache", "i18n")
    assert shell.content == "- **Quote everything**: always.\n- **Exit codes**: check them."
    assert not reading.problems


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("Inscribed —", "INSCRIBED -").replace("**layer**: etched", "**Layer:** Etched"),
        lambda text: text.replace("2026-03-11", "March 11, 2026").replace("2026-03-12", "2026/3/12"),
        lambda text: text.replace("2026-03-13", "13.03.2026").replace("2026-03-14", "03/14/2026"),
        lambda text: text.replace("\n- **source**", "\n\n- **source**") + "\n\n\n",
        lambda text: text.replace("Retry budgets belong", "Retry\xa0budgets  belong"),
        lambda text: "Our notes\n=========\n\n" + text,
        lambda text: text.replace(")\n", ")  \n").rstrip(),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(call, project, saved):
    write(echoes(project, "clean"), EVERY_SHAPE)
    write(echoes(project, "other"), saved(EVERY_SHAPE))
    keys = ("title", "content", "tier", "date", "source", "confidence", "category", "tags")
    clean, other = (
        [[e[key] for key in keys] for e in call("list", project=project, role=role)["entries"]]
        for role in ("clean", "other")
    )
    assert len(clean) == 6
    assert other == clean


@pytest.mark.parametrize(("date", "cause"), [("03/04/2026", "more than one way"), ("2026-02-30", "does not exist")])
def test_a_doubtful_date_is_reported_and_not_guessed(date, cause):
    reading = read("# Title\n" + entry("Doubtful", date=date))
    assert (reading.drafts[0].title, reading.drafts[0].date) == ("Doubtful", None)
    assert reading.problems[0].line == 2
    assert cause in reading.problems[0].message


def test_a_label_over_entries_is_no_entry():
    assert titles("## Etched\n\n### [2026-01-02] Pattern: One\n- Body.\n") == ["Pattern: One"]


def test_text_with_no_header_is_reported():
    assert [problem.code for problem in read("# Title\n\n- a loose note\n").problems] == ["NO_ENTRIES"]


@pytest.mark.parametrize("fence", ["```", "```markdown", "~~~", "````"])
def test_a_header_in_a_fence_starts_no_entry(fence):
    quoted = f"{fence}\n{entry('Quoted')}{fence.rstrip('markdown')}\n"
    assert titles(entry("A", quoted * 2) + entry("B", "```\ncode\n```")) == ["A", "B"]


@pytest.mark.parametrize("later", ["plain", "```\ncode\n```", "```python\ncode\n```"])
def test_an_open_fence_does_not_swallow_the_file(later):
    assert titles(entry("A", "```\nleft open") + entry("B") + entry("C", later) + entry("D")) == ["A", "B", "C", "D"]


def test_private_blocks_go_before_the_split_and_lines_hold():
    text = entry("A", f"kept <PRIVATE>one\n{entry('Hidden')}</private> too") + entry("B")
    drafts = read(text).drafts
    assert [(d.title, d.content) for d in drafts] == [("A", "kept  too"), ("B", "About B.")]
    assert text.split("\n")[drafts[1].line - 1].startswith("## Inscribed — B")


def test_an_unclosed_private_block_ends_with_its_entry():
    text = entry("A", "kept <private>hidden") + entry("B") + entry("C", "x<private>hidden</private>y")
    assert [d.content for d in read(text).drafts] == ["kept", "About B.", "xy"]


LINES = st.sampled_from(
    [
        "## Etched — X (2026-01-01)",
        "### [2026-01-01] Y",
        "\\## Z",
        "**Source**: s",
        "- **layer**: etched",
        "",
        "text",
        "é",
    ]
)


@given(st.lists(LINES, max_size=8), st.booleans())
def test_a_rendered_body_comes_back_as_one_entry(lines, fenced):
    body = "\n".join(["```", *lines, "```"] if fenced else [*lines, "end"]).strip()
    text = render(Draft("A (draft) — title", body, date="2026-06-01", source="s"))
    assert [(d.title, d.content) for d in read(text + entry("Next")).drafts] == [
        ("A (draft) — title", body),
        ("Next", "About Next."),
    ]


def test_a_placeholder_is_no_private_block():
    body = 'Run `ssh -i <private key>` first.<private reason="x"> hidden</private >'
    assert read(entry("A", body)).drafts[0].content == "Run `ssh -i <private key>` first."
