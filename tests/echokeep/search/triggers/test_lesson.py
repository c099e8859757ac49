import re
import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.search.triggers import routine, topics
from echokeep.search.triggers.lesson import forbidden_commands, read_lesson, says_the_same
from echokeep.search.triggers.quoting import QUOTE, quote
from echokeep.search.triggers.sentences import Side
from echokeep.search.triggers.shell import commands
from echokeep.search.triggers.words import stems


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("Never run `pip install`; use `uv add`.", ["pip install"]),
        ("Use `uv add` instead of `pip install`.", ["pip install"]),
        ("Use `uv add`, not `pip install`.", ["pip install"]),
        ("Prefer `git switch` over `git checkout`.", ["git checkout"]),
        ("Don’t run `make all`, `make dist` or `npm publish <tag>`.", ["make all", "make dist", "npm publish"]),
        ("Do not use `git stash`, use `git commit` instead.", ["git stash"]),
        ("`git push --force` is **not allowed**. Run `git pull` first.", ["git push --force"]),
        ("**FORBIDDEN**: `uv pip install`", ["uv pip install"]),
        ("Install with `pnpm install` (never `npm`/`yarn`).", ["npm", "yarn"]),
        ("Never pass\n`--no-verify`, because `make check` is quick.", ["--no-verify"]),
        ("Never run `git push` without `make check`.", ["git push"]),
        ("Don't run `make lint` before `git add`.", ["make lint"]),
        ("```sh\n# Bad\nnpm install x\n# Good\npnpm add x\n```", ["npm install x"]),
        ("Never:\n- `git reset --hard`\n- `git clean -f`", ["git reset --hard", "git clean -f"]),
        ("Don't forget to run `make docs`.", []),
        ("The cache is not cleared by `make clean`.", []),
        ("Never call `print` or log a `token`.", []),
        ("Run `make test` before committing.", []),
    ],
)
def test_the_forbidden_side_of_a_rule_is_told_from_the_other(text, forbidden):
    assert [trigger.pattern for trigger in forbidden_commands(text)] == forbidden


def test_a_lead_in_gives_its_side_to_a_bullet():
    for title, side in (("Git › Never do these:", Side.FORBIDDEN), ("Git › Commands", Side.MENTIONED)):
        assert [named.side for named in read_lesson(title, "- `git stash`").commands] == [side]


def test_an_occasion_is_kept_apart_from_what_is_to_be_done():
    lesson = read_lesson("", "When you change `db/schema.sql`, run `make types` before opening a pull request.")
    assert [(side, glob) for side, glob, _ in lesson.files] == [(Side.OCCASION, "db/schema.sql")]
    assert (Side.REQUIRED, "make types") in [(named.side, named.text) for named in lesson.commands]
    assert lesson.terms["#opening-pull-requests"] == Side.OCCASION


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Always run the linter before you commit code.", "- **Always** run the linter before committing code", True),
        ("Use tabs, not spaces, in every Makefile.", "Use spaces, not tabs, in every Makefile.", False),
        (
            "Run `make lint` before every commit to the main branch.",
            "Run `make docs` before every commit to the main branch.",
            False,
        ),
        ("Always squash the commits of a branch.", "Never squash the commits of a branch.", False),
        ("Never log tokens.", "Never commit tokens.", False),
    ],
)
def test_near_copies_say_the_same_and_opposites_do_not(one, other, expected):
    assert says_the_same(read_lesson("A", one), read_lesson("B", other)) is expected


def test_of_a_long_lesson_the_fitting_sentence_is_quoted_whole_with_the_first():
    filler = " ".join(f"Paragraph {number} goes on about something else at some length." for number in range(20))
    text = f"Releases are cut by hand.\n\n{filler}\n\nNever reuse a walrus tag.\n\n{filler}"
    quoted = quote(text, read_lesson("", text), dict.fromkeys(stems("walrus"), 1.0))
    assert quoted.startswith("Releases are cut by hand.") and "Never reuse a walrus tag." in quoted
    assert len(quoted) <= QUOTE and all(piece.strip() in text for piece in quoted.split("…"))


@given(
    st.lists(
        st.sampled_from([*"`\n*-:.,()|<>\"' ", "```", "never ", "use ", "a/b.py", "x" * 600, "不要", "--x", "A=1"])
    )
)
def test_any_text_can_be_read_and_quoted(pieces):
    text = "".join(pieces)
    assert len(quote(text, read_lesson(text, text), {})) <= QUOTE


def test_no_phrase_of_a_topic_shrinks_to_one_word():
    """Without its stop word, "check in" would make every check a commit."""
    table = tomllib.loads(files("echokeep.search.triggers").joinpath("topics.toml").read_text())
    phrases = [phrase for topic in table.values() for phrase in topic["words"].split(", ")]
    assert [each for each in phrases if len(stems(each)) < min(len(re.findall(r"\w+", each)), 2)] == []


@pytest.mark.parametrize(
    ("line", "topic"),
    [
        ("git -C x switch -c fix", "#new-branches"),
        ("uv run pytest -q", "#running-tests"),
        ("just test-unit", "#running-tests"),
        ("HUSKY=0 git commit", "#skipping-hooks"),
        ("cargo add serde", "#dependencies"),
    ],
)
def test_a_command_has_its_topics(line, topic):
    assert topic in topics.of_command(commands(line)[0])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git log -3", True),
        ("git stash list", True),
        ("gh pr view 3", True),
        ("git branch -a", True),
        ("node --version", True),
        ("git branch -D old", False),
        ("git commit -m status", False),
        ("git checkout history", False),
        ("sed -i s/a/b/ x", False),
        ("cat a > b", False),
        ("find . -delete", False),
    ],
)
def test_commands_that_only_read_are_known(line, expected):
    assert routine.only_reads(commands(line)[0]) is expected
