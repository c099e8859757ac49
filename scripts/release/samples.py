"""The files that the tour starts from."""

import json
import re
from datetime import UTC, datetime

from scripts.release.machine import Machine

# Entries are new on the day of the tour, so that ageing treats them alike in any year.
TODAY = datetime.now(UTC).date()
FORGOTTEN = "The quokka ledger opens with the word marmalade."
ENTRIES = {
    "Retry budgets": "Retry budgets belong to the caller: see `retry` in `src/retry.py:4`.",
    "Pool size": "The pool size follows the worker count, in `size` at `src/pool.py:1`. Größe — 池.",
    "Cache keys": "Cache keys include the locale.",
    "Cache scope": "Cache keys leave out the locale.",
    "Tabs": "Indent with tabs.",
    "Old runner": "Tests run under nose.",
    "Staging": "Connect with postgres://shop:not-a-real-password@staging.example/shop to read.",
    "Ledger": FORGOTTEN,
    "Removed": "This entry leaves its file.",
}
ASSUMPTIONS = "".join(
    f"- assumption: {text}\n  basis: Read the module\n  risk_if_wrong: Rework\n"
    for text in ("The payments API is idempotent", "Timestamps of orders are UTC", "One worker drains the queue")
)
_REVIEW = """\
## Summary

- Retries back off exponentially, in `src/retry.py:4`.
- The build succeeds: `python3 -m py_compile src/retry.py`, exit code 0.

## Self-Review Log (Inner Flame)

| Check | Pass? | Action Taken |
|---|---|---|
| Grounding: file refs | YES | Opened the file |
| Grounding: code refs | YES | Read the line |
| Grounding: claims | YES | Ran the command |
| Completeness: criteria | YES | One of one |
| Completeness: no TODOs | YES | Searched the file |
| Adversarial: weakest point | — | There is no jitter |
| Adversarial: missed scope | — | Timeouts are unchanged |
| Adversarial: value | — | Ends the retry storms |

**Pre-review confidence**: 85
**Post-review confidence**: 80 (no jitter)
**Findings revised**: 2 (confirmed: 2, revised: 0, deleted: 0)

Inner-flame: pass
Revised: 0
"""


def echoes(*, without: tuple[str, ...] = ()) -> str:
    return "".join(
        f"## Inscribed — {title} ({TODAY})\n\n**Source**: `review`\n**Tags**: shop\n\n{body}\n\n"
        for title, body in ENTRIES.items()
        if title not in without
    )


def bug_session(name: str, **fields: object) -> str:
    session = {
        "id": name,
        "title": f"Login loops after refresh ({name})",
        "type": "bug",
        "status": "resolved",
        "category": "race-condition",
        "surface": "auth",
        "rootCause": "Two tabs refresh the token at once",
        "reporter": {"kind": "agent", "name": "claude-code"},
        "attribution": {"authors": ["dev-a"]},
    }
    return json.dumps(session | fields)


def _levelset(name: str) -> str:
    return (
        f'---\nconversation_name: {name}\ndate: {TODAY}\ncapabilities: "Tier 1 - Access"\nprimary_role: builder\n'
        'last_known_repo_state: "commit none"\nvault_file_count: 3\nstatus: active\n---\n\n# Levelset\n\n'
        f"## Self-Identification\n\nI am {name}.\n\n## Visibility\n\nThe repository.\n\n"
        "## Production\n\n- `src/pool.py`\n\n## Sourcing\n\nOn the record.\n\n## Unresolved/Pending\n\n- Add jitter.\n"
    )


def write_files(machine: Machine) -> None:
    claude = re.sub(r"[^A-Za-z0-9]", "-", str(machine.project))
    files = {
        "shop/src/pool.py": "def size():\n    return 4\n",
        "shop/src/retry.py": "from pool import size\n\n\ndef retry():\n    return size()\n",
        "shop/src/test_retry.py": "from retry import retry\n\n\ndef test_retry():\n    assert retry()\n",
        "shop/.rune/echoes/reviewer/MEMORY.md": echoes(),
        "shop/.rune/echoes/planner/MEMORY.md": "## Traced — Spike (2020-01-01)\n\nA queue in Redis was tried.\n",
        "shop/.rune/echoes/planner/archive/MEMORY-2020-02-01.md": "## Traced — Cron (2020-01-01)\n\nCron ran it.\n",
        "shop/.beetl/sessions/s1.json": bug_session("s1"),
        "shop/.beetl/sessions/s2.json": bug_session("s2", refixOf="s1"),
        "shop/!ADMIN/LEVELSET-alpha.md": _levelset("alpha"),
        "shop/!ADMIN/LEVELSET-beta.md": _levelset("beta"),
        "shop/report.md": _REVIEW,
        "shop/criteria.md": "- Retries back off exponentially\n",
        "moved/.rune/echoes/reviewer/MEMORY.md": f"## Notes — Moved ({TODAY})\n\nThe folder had another name.\n",
        f"user/.claude/projects/{claude}/memory/deploys.md": "---\nname: Deploys\ntype: project\n---\nOn Mondays.\n",
    }
    for path, text in files.items():
        machine.write(path, text)
    machine.commit_sources()
