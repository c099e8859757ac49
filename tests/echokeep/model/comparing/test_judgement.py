import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echokeep.model.comparing.judgement import judge
from echokeep.model.comparing.statement import read_statement

REASONS = " It matches what runs in production, and the locking bugs of the spring only showed there." * 3


def judged(old, new):
    return judge(read_statement(old), read_statement(new))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("Lines are at most 88 characters.", "Lines are at most 120 characters.", ["88", "120"]),
        ("Type hints must pass `make check`.", "Type hints must pass `make types`.", ["check", "types"]),
        ("Tests use SQLite only.", "Decision changed: tests use Postgres.", ["SQLite", "Postgres"]),
        ("Tests use SQLite only.", "Decision changed: tests use Postgres." + REASONS, ["SQLite", "Postgres"]),
        ("We use npm.", "Switched to pnpm.", ["npm", "pnpm"]),
        ("Commit the generated files.", "Never commit the generated files.", ["turns down"]),
        ("Always squash commits before merging.", "Don't squash your commits before you merge.", ["newer turns"]),
        ("Never deploy without a review.", "It is fine to deploy without a review.", ["older turns"]),
        (
            "Always cache the build." + REASONS,
            "Never cache the build." + REASONS,
            ["newer turns down `cache the build`"],
        ),
        ("Run migrations by hand on staging.", "Never run migrations by hand on staging.", ["by hand on staging`"]),
        ("Dates are handled by moment.js.", "Switched to date-fns.", ["moment.js", "date-fns"]),
        ("Builds run on Jenkins.", "Builds moved to GitHub Actions.", ["Jenkins", "Actions"]),
        ("Edit `a.md`; `b.md` is generated.", "Edit `b.md`; `a.md` is generated.", ["changed places"]),
    ],
)
def test_a_reversal_says_what_differs(old, new, named):
    judgement = judged(old, new)
    assert judgement.relation == "reversal"
    assert all(word in judgement.reason for word in named)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- **Never** push directly to main", "Rule: never push directly to main."),
        ("Don’t use pip, use uv.", "Always use uv, never pip."),
        ("Never merge unless CI passes.", "Merge only when CI passes."),
        ("Never commit before testing the change.", "Always test the change before committing."),
        ("Keep secrets out of git.", "Never keep secrets in git."),
        ("Install packages with pnpm.", "Install packages with pnpm, not npm."),
        ("Pushing directly to main is dangerous.", "Never push directly to main."),
        ("Retry failed webhooks three times.", "Retry failed webhooks 3 times."),
        ("Tests laufen immer gegen Postgres.", "TESTS LAUFEN IMMER GEGEN POSTGRES"),
    ],
)
def test_repeats(old, new):
    assert judged(old, new).relation == "repeat"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The staging timeout is 30 seconds.", "The production timeout is 60 seconds."),
        ("Never commit secrets.", "Never commit build artifacts."),
        ("We use Jest for unit tests.", "Switched to pnpm for installs."),
        ("Run `npm run build`.", "We moved the docs." + REASONS + " The npm build makes them."),
        ("The Java build uses Maven.", "The Java version was upgraded to 21."),
        ("", ""),
    ],
)
def test_look_alikes_stand_side_by_side(old, new):
    assert judged(old, new) is None


PIECES = st.sampled_from(["never", "use", "npm", "pnpm", "`", "`x y`", "3", "now", "not", ".", ":", "\n- ", "池", "--"])


@settings(max_examples=150)
@given(st.lists(PIECES).map(" ".join), st.lists(PIECES).map(" ".join))
def test_no_text_reverses_itself_and_every_judgement_has_a_reason(old, new):
    assert not (same := judged(old, old)) or same.relation == "repeat"
    assert not (judgement := judged(old, new)) or judgement.reason
