import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.model.rules import split_rules, without_private

TEXT = """# Shop

## Git

Never do these:
- Force-push.
  - Not even with a lease.
- Commit `.env`.

Run the checks:

```sh
# not a heading
make test
```

**Why:** CI is slow.

<!--
- Switched off.
-->

| Tool | For |
|---|---|
| uv | packages |

**Database:**

Use migrations.

## Never deploy on a Friday
"""


def test_each_rule_has_its_line_its_context_and_its_own_text():
    assert split_rules(TEXT) == [
        (6, ("Shop", "Git", "Never do these:"), "- Force-push.\n  - Not even with a lease."),
        (8, ("Shop", "Git", "Never do these:"), "- Commit `.env`."),
        (10, ("Shop", "Git"), "Run the checks:\n\n```sh\n# not a heading\nmake test\n```\n\n**Why:** CI is slow."),
        (25, ("Shop", "Git", "Tool | For"), "| uv | packages |"),
        (29, ("Shop", "Git", "Database:"), "Use migrations."),
        (31, ("Shop",), "## Never deploy on a Friday"),
    ]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Use tabs.\nNever use any.\nKeep files short.", ["Use tabs.", "Never use any.", "Keep files short."]),
        ("One rule that is\nwrapped over\nthree lines.", ["One rule that is\nwrapped over\nthree lines."]),
        ("Use `uv` so:\n- Sync first.", ["Use `uv` so:", "- Sync first."]),
        ("Write `<!-- x -->` above it.", ["Write `<!-- x -->` above it."]),
        ("@AGENTS.md\n\n<details>\n\n---\n", []),
    ],
)
def test_what_is_one_rule(text, rules):
    assert [rule.text for rule in split_rules(text)] == rules


def test_a_private_block_moves_no_line():
    public = without_private("- One.\n<private>\n- Hidden.\n</private>\n- Two.\n<private>open")
    assert [(rule.line, rule.text) for rule in split_rules(public.text)] == [(1, "- One."), (5, "- Two.")]


@given(
    st.lists(
        st.sampled_from(["- ", "  - ", "", "| ", "## ", "**Why:** ", "1. ", "> ", "```\n", "\n", "A:\n"]), max_size=12
    )
)
def test_no_line_is_lost_and_each_rule_stands_at_its_line(starts):
    text = "".join(f"{start}word{n}x{'.' * (n % 2)}\n" for n, start in enumerate(starts)) + "\nThe end.\n"
    rules, lines = split_rules(text), text.split("\n")
    assert all("\n".join(lines[rule.line - 1 :]).startswith(rule.text) for rule in rules)
    kept = repr(rules)
    assert all(f"word{n}x" in kept for n, start in enumerate(starts) if start != "## " and "|" not in start)
