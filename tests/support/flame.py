"""Declarations, reports and Rune's run files, for the Inner Flame tests."""

import json

from tests.support.sandbox import write

TEAM = "rune-work-77"
CLAIMS = (
    "Retries back off exponentially in `src/retry.py:3`.",
    "The pool size follows the worker count (src/pool.py:2).",
    "Tests pass: `pytest -q`, exit code 0.",
)
ASSUMED = ("The payments API is idempotent", "Timestamps in the orders table are UTC", "One worker drains the queue")
CHECKS = {
    "files": "Grounding: file refs verified",
    "code": "Grounding: code refs verified",
    "claims": "Grounding: claims evidence-backed",
    "criteria": "Completeness: all criteria met",
    "todos": "Completeness: no TODOs remaining",
}


def declaration(*texts):
    return "".join(
        f"- assumption: {text}\n  basis: Read the module\n  risk_if_wrong: Rework\n" for text in texts or ASSUMED
    )


def sources(project):
    for name in ("retry", "pool", "queue"):
        write(project / "src" / f"{name}.py", "one = 1\ntwo = 2\nthree = 3\n")


def report(*claims, seal="pass", confidence=85, revised=0, elegance="SKIPPED", **answers):
    rows = [f"| {check} | {answers.get(key, 'YES')} | Looked again |" for key, check in CHECKS.items()]
    rows += [f"| Adversarial: {what} | — | Little load was tried |" for what in ("weakest point", "scope", "value")]
    rows += [f"| Elegance: {what} | {elegance} | — |" for what in ("simplest", "reuse", "readability")]
    return "\n".join(
        [
            "## Summary\n",
            *(f"- {claim}" for claim in claims or CLAIMS),
            "\n## Self-Review Log (Inner Flame)\n\n| Check | Pass? | Action Taken |\n|---|---|---|",
            *rows,
            f"\n**Pre-review confidence**: 90\n**Post-review confidence**: {confidence} (read it again)",
            f"**Findings revised**: {revised + 2} (confirmed: 2, revised: {revised}, deleted: 0)\n",
            f"Inner-flame: {seal}\nRevised: {revised}\n" if seal else "",
        ]
    )


def task_file(project, task="t1"):
    return project / "tmp/work/77/tasks" / f"{task}.md"


def kept_file(project):
    return project / ".rune/echoes/assumptions/MEMORY.md"


def start_run(project, status="active", **owners):
    write(project / "tmp/.rune-work-77.json", json.dumps({"status": status}))
    ownership = {task: {"owner": owner} for task, owner in (owners or {"t1": "smith-1"}).items()}
    write(project / "tmp/.rune-signals" / TEAM / "inscription.json", json.dumps({"task_ownership": ownership}))
