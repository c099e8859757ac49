import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from echokeep.base.errors import EchokeepError
from echokeep.features.flame.checkout import Checkout
from echokeep.features.flame.passages import passages
from echokeep.features.flame.score import Size
from echokeep.features.flame.score import score as score_passages
from echokeep.features.flame.settings import FlameSettings
from tests.support.flame import CLAIMS, TEAM, declaration, report, sources, task_file
from tests.support.sandbox import append, commit_all, write

CRITERIA = ("Retries back off exponentially", "Pool size follows the worker count")
UNMET = ("Metrics reach the dashboard", "The changelog names the release", "Logs are rotated daily")


@pytest.fixture
def score(call, project):
    sources(project)

    def score(text, criteria=None, team=TEAM, **options):
        if criteria is not None:
            listed = criteria if isinstance(criteria, str) else "".join(f"- {line}\n" for line in criteria)
            options["criteria"] = write(project / "criteria.md", listed)
        return call("flame.score", project=project, report=write(project / "report.md", text), team=team, **options)

    return score


def configure(app, **flame):
    app.settings = app.settings.model_copy(update={"flame": FlameSettings(**flame)})


@pytest.mark.parametrize(
    ("text", "criteria", "expected", "ok"),
    [
        (report(), CRITERIA, 1, True),
        (report(), (*CRITERIA, *UNMET[:2]), 0.4 * 2 / 4 + 0.25 + 0.2 + 0.15, True),
        (report(), (CRITERIA[0], *UNMET), 0.7, True),
        (report(), UNMET, 0.25 + 0.2 + 0.15, False),
        (report(revised=1), (*CRITERIA, UNMET[0]), 0.4 * 2 / 3 + 0.125 + 0.2 + 0.15, True),
        (report(revised=1), (CRITERIA[0], UNMET[0]), 0.4 / 2 + 0.125 + 0.2 + 0.15, False),
        (report(seal=None), (CRITERIA[0], *UNMET), 0.1 + 0.25 + 0.2 * 2 / 3 + 0.15, False),
        (report(*CLAIMS, "Tidied the imports."), None, (0.125 + 0.2 + 0.15 * 3 / 4) / 0.6, True),
        (report(CLAIMS[0], "Tidied the imports."), None, (0.125 + 0.2 + 0.15 / 2) / 0.6, False),
        ("", CRITERIA, 0, False),
    ],
    ids=range(10),
)
def test_worked_cases(score, text, criteria, expected, ok):
    result = score(text, criteria)
    assert (result["score"], result["ok"]) == (round(expected, 4), ok)


def test_the_text_block(score):
    assert score(report(revised=1), (CRITERIA[0], UNMET[0]))["text"].splitlines() == [
        "## Completeness Score",
        "- Criteria Match: 1/2 criteria met = 0.50",
        "- Inner Flame: partial (the seal says pass) = 0.50",
        "- Output Completeness: summary, log and seal = 1.00",
        "- Evidence Quality: 3/3 claims with evidence = 1.00",
        "- **Overall**: 0.675 (below the threshold of 0.7)",
        "",
        "### Reasons",
        "- partial: 1 item(s) were revised or deleted",
        f"- criterion not addressed: {UNMET[0]}",
    ]


@pytest.mark.parametrize("flaw", [{"confidence": 59}, {"confidence": 0.5}, {"claims": "NO"}, {"seal": "fail"}])
def test_a_fail_blocks_despite_a_high_score(score, flaw):
    result = score(report(**flaw), CRITERIA)
    assert (result["score"], result["verdict"], result["ok"]) == (0.75, "fail", False)


def test_the_threshold_is_a_setting(score, app):
    configure(app, threshold=0.6)
    assert score(report(), UNMET)["ok"]


@pytest.mark.parametrize("invented", ["src/backoff.py:3", "src/retry.py:4", "src/retry.py:0", "src/retry.py:2-9"])
def test_an_invented_reference_scores_lower_than_a_real_one(score, invented):
    real, made_up = score(report(), CRITERIA), score(report().replace("src/retry.py:3", invented), CRITERIA)
    assert (real["score"], made_up["score"]) == (1, 0.5)
    assert made_up["reasons"][0].startswith(f"fail: {invented} is cited, but")


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("All tests pass.", "fail"),
        ("Tests pass, see src/retry.py:1.", "fail"),
        ("Tests pass with `pytest -q`.", "fail"),
        ("Tests pass (exit code 0).", "fail"),
        ("Tests pass: `src/retry.py:1`, exit 0.", "fail"),
        ("Tests pass: `pytest -q` exited 1.", "fail"),
        ("The build succeeds.", "fail"),
        ("The task is complete.", "fail"),
        ("All 12 tests passed: pytest tests/ -> exit 0", "pass"),
        ("Tests pass: `make ci` gave exit 1 before and exit 0 after.", "pass"),
        ("Tests pass:\n  ```\n  $ just verify\n  exit code: 0\n  ```", "pass"),
        ("The test passes a stub to src/pool.py:1.", "pass"),
        ("Listens on localhost:8080 and db.internal:5432 from 12:30, see ./src/pool.py#L1-L3.", "pass"),
        ("See https://example.invalid/a.py:900 and retry.py:2.", "pass"),
        ("Added `app/[id]/my page.tsx:1`.", "pass"),
        ("This should be faster.", "partial"),
        ("As shown in report.md:1.", "partial"),
        ("As shown in ../outside.py:1.", "partial"),
    ],
)
def test_what_counts_as_evidence(score, project, claim, verdict):
    write(project.parent / "outside.py", "x = 1\n")
    write(project / "app/[id]/my page.tsx", "no line end")
    commit_all(project)
    assert score(report(CLAIMS[0], claim))["verdict"] == verdict


def test_each_sentence_of_a_paragraph_is_a_claim(score):
    prose = "Changes:\n\nIt backs off, e.g. in\nsrc/retry.py:3. It is faster. Tests pass. `pytest -q` exited 0."
    assert score(report("X").replace("- X", prose))["parts"]["evidence"] == 3 / 4


def test_a_finding_outside_the_summary_is_looked_up_but_the_brief_is_not(score):
    assert score("## Context\n\nSee gone.py:9. TODO later.\n\n" + report())["verdict"] == "pass"
    assert score("## Findings\n\nSee gone.py:9.\n\n" + report())["verdict"] == "fail"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (report(confidence=60), "pass"),
        (report(confidence="0.85"), "pass"),
        (report(confidence="9/10"), "pass"),
        (report(seal="pass (elegant)"), "pass"),
        (report(confidence="high"), "partial"),
        (report(criteria="NO"), "partial"),
        (report(code="YES/NO"), "partial"),
        (report(seal="partial"), "partial"),
        (report().replace("Little load was tried", ""), "partial"),
        (report().partition("## Self")[0] + "Inner-flame: pass\n", "fail"),
        (report("Tidied the imports."), "fail"),
    ],
    ids=range(11),
)
def test_the_verdict_is_derived(score, text, verdict):
    assert score(text)["verdict"] == verdict


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "# Task summary\n\n" + text.replace("## ", "### "),
        lambda text: text.replace("## Summary", "**SUMMARY:**").replace("YES", "**yes**").replace("\n- ", "\n1. "),
        lambda text: text.replace("## Summary", "Summary\n-------").replace("YES", "✅"),
        lambda text: text.replace("Inner-flame: pass", "- **Inner Flame**: `PASS`").replace("**:", ":**"),
        lambda text: text.replace("Inner-flame", "```\nInner-flame") + "```\n",
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("exit code 0", "\x1b[32mexit code 0\x1b[0m").replace(" ", "\xa0"),
        lambda text: "```\nleft open\n\n" + text,
    ],
)
def test_a_report_as_it_is_really_saved_scores_the_same(score, respell):
    assert score(respell(report()), CRITERIA) == score(report(), CRITERIA)


def test_criteria_are_matched_by_id_or_by_words_and_need_evidence(score):
    criteria = (
        "# Plan\n\n- not a criterion\n\n## Acceptance Criteria\n\n"
        '- id: AC-1.1\n  text: "Jitter is random"\n  proof: pattern_matches\n'
        "- [ ] AC-1.10: Secrets are masked\n- Retry backs off exponentially\n- Logs are rotated daily\n"
        "- Metrics reach the dashboard\n- Empty rows are skipped\n"
    )
    claims = (
        CLAIMS[0],
        "AC-1.1 is in src/retry.py:1.",
        "Rotating the logs daily.",
        "Metrics reaching the dashboard is not implemented, see src/pool.py:1.",
        "An empty row is skipped in src/queue.py:1.",
    )
    result = score(report(*claims), criteria)
    assert result["met"] == ["AC-1.1: Jitter is random", "Retry backs off exponentially", "Empty rows are skipped"]
    assert result["partial"] == ["Logs are rotated daily", "Metrics reach the dashboard"]
    assert result["missing"] == ["AC-1.10: Secrets are masked"]


def test_a_criterion_in_the_report_does_not_answer_itself(score):
    own = "## Acceptance Criteria\n\n- Rename `two` in src/queue.py:2\n- [x] Drop the lock, src/queue.py:1\n\n"
    result = score(own + report())
    assert (result["met"], len(result["partial"] + result["missing"])) == (["Drop the lock, src/queue.py:1"], 1)


def test_a_criteria_file_may_be_plain_lines(score):
    assert score(report(), "# Wanted\n\n" + "\r\n".join(CRITERIA))["met"] == list(CRITERIA)


def test_leftovers_in_the_report_and_in_added_lines_are_reported(score, project):
    append(project / "src/pool.py", "# TODO: an old one\n")
    commit_all(project)
    append(project / "src/retry.py", "four = 4  # FIXME\n")
    append(project / "src/queue.py", "# HACK by a teammate\n")
    result = score(report(*CLAIMS, "No TODO or FIXME is left in src/pool.py:1.", "Limits: TBD, src/pool.py:1."))
    assert result["verdict"] == "partial"
    assert result["leftovers"] == [
        {"path": "report.md", "line": 7, "text": "TBD"},
        {"path": "src/retry.py", "line": 4, "text": "FIXME"},
    ]


@pytest.mark.parametrize(
    ("switched_on", "options", "answer", "verdict"),
    [
        (False, {"files_changed": 9}, "YES", "pass"),
        (True, {"files_changed": 2, "lines_added": 49}, "NO", "pass"),
        (True, {"files_changed": 3}, "YES", "pass (elegant)"),
        (True, {"lines_added": 50, "role": "Fixer"}, "YES", "pass (elegant)"),
        (True, {"files_changed": 3}, "SKIPPED", "partial"),
        (True, {"files_changed": 3}, "NO", "partial"),
        (True, {"files_changed": 3, "role": "reviewer"}, "SKIPPED", "pass"),
        (True, {"files_changed": 3, "team": "rune-review-1"}, "SKIPPED", "pass"),
    ],
)
def test_the_elegance_rule(score, app, switched_on, options, answer, verdict):
    configure(app, elegance=switched_on)
    assert score(report(elegance=answer, seal="pass (elegant)"), **options)["verdict"] == verdict


@pytest.mark.parametrize(("lines", "required"), [(49, False), (50, True)])
def test_a_change_is_measured_from_the_declaration_even_once_committed(score, call, app, project, lines, required):
    configure(app, elegance=True)
    commit_all(project)
    call("flame.declare", project=project, team=TEAM, task="t1", assumptions=declaration())
    append(project / "src/retry.py", "more = 1\n" * lines)
    append(project / "src/queue.py", "teammate = 1\n" * 80)
    commit_all(project)
    assert score(report(), task="t1")["elegance_required"] is required


def test_the_task_file_supplies_the_criteria(score, project):
    write(task_file(project, "task-1.1"), f"## Acceptance Criteria\n\n- {UNMET[0]}\n")
    assert score(report(), task="1.1")["missing"] == [UNMET[0]]


def test_another_team_is_only_checked_for_an_empty_report(score):
    results = [score(text, team="docs-crew") for text in ("Done.", " \n")]
    assert [(result["ok"], result["score"]) for result in results] == [(True, None), (False, None)]


@pytest.mark.parametrize(
    ("text", "criteria", "code"),
    [
        (b"caf\xe9", None, "FILE_NOT_UTF8"),
        ("x" * (2**20 + 1), None, "FILE_TOO_LARGE"),
        ("x", "# Only a title\n", "CRITERIA_UNUSABLE"),
        ("x", [f"Criterion {number}" for number in range(201)], "CRITERIA_UNUSABLE"),
    ],
    ids=range(4),
)
def test_a_bad_file_is_refused_by_name(score, project, text, criteria, code):
    with pytest.raises(EchokeepError) as refusal:
        score(text, criteria)
    assert (refusal.value.code, refusal.value.path) == (
        code,
        str(project / ("criteria.md" if criteria else "report.md")),
    )


def test_the_unfilled_template_does_not_pass(score, call):
    result = score(call("flame.protocol")["text"].partition("```markdown\n")[2])
    assert (result["verdict"], result["claimed"]) == ("fail", None)
    assert result["leftovers"]


def test_the_protocol_follows_the_role_and_the_settings(call, app):
    configure(app, elegance=True, threshold=0.8)
    worker, reviewer = (call("flame.protocol", role=role)["text"] for role in ("worker", "Reviewer"))
    assert all(text in worker for text in ("flame declare", "4. Elegance", "Worker:", "under 0.8"))
    assert not any(text in reviewer for text in ("flame declare", "4. Elegance", "Worker:"))


def test_stats_by_team_and_over_time(score, call, clock, project):
    score(report(), UNMET, task="t1")
    clock.advance(days=6)
    score(report(), CRITERIA, task="t1")
    clock.advance(days=1)
    score(report(confidence=10), CRITERIA, team="arc-work-9")
    stats = call("flame.stats", project=project, by="week")
    assert [(t["team"], t["scores"], t["tasks"], t["ok"], t["mean"], t["failed"]) for t in stats["teams"]] == [
        ("arc-work-9", 1, 0, 0, 0.75, 1),
        (TEAM, 2, 1, 1, 0.8, 0),
    ]
    assert [(p["period"], p["scores"]) for p in stats["periods"]] == [("2026-06-01", 2), ("2026-06-08", 1)]
    chosen = call("flame.stats", project=project, team=TEAM, since="2026-06-02")
    assert [(p["period"], p["mean"]) for p in chosen["periods"]] == [("2026-06-07", 1)]


@examples(max_examples=150)
@given(st.lists(st.sampled_from([*report().split("\n"), "```", "  - x", "**", "|", "`a b:1`", "/:1", "..:2", "# "])))
def test_any_shuffle_of_a_report_gets_a_score_in_range(tmp_path, lines):
    checkout = Checkout(tmp_path, file_bytes=1000)
    result = score_passages(passages("\n".join(lines)), [], checkout, FlameSettings(), role="reviewer", size=Size())
    assert 0 <= result.score <= 1
    assert not (result.ok and result.verdict == "fail")
