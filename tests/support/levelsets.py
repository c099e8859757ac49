"""Reports for the tests of levelsets."""

from tests.support.sandbox import write

SECRET = "ghp_" + "a1B2" * 9

# No closing fence, an unquoted colon, other field names and reworded headings.
ROUGH = """---
conversation: Archivist: vault
tier: 3
date: 1 June 2026

# LEVELSET — what is pending

## 1. WHO I AM
I keep the vault.

## 2. WHAT I CAN SEE
Pasted files only.

## 3. WHAT I'VE DONE
| File | Change |
|---|---|
| ./src/api.py:12 | comments |
| notes/plan.md | new |
| `quokka.md` | Off-The-Record |

## 4. SOURCES
<private>The wombat told me.</private>

## 5. UNRESOLVED
1. Who carries the plan over?
2. (off the record) the axolotl merger
"""
ROUGH_PRIVATE = ("quokka", "wombat", "axolotl")


def report(name="alpha", *, made=("src/api.py",), pending=("None.",), tier=1, commit="none", date="2026-06-01"):
    files = "".join(f"- `{path}`\n" for path in made)
    items = "".join(f"- {item}\n" for item in pending)
    return (
        f'---\nconversation_name: {name}\ndate: {date}\ncapabilities: "Tier {tier} - Access"\nprimary_role: builder\n'
        f'last_known_repo_state: "commit {commit}"\nvault_file_count: 3\nstatus: active\n---\n\n# Levelset\n\n'
        f"## Self-Identification\n\nI am {name}.\n\n## Visibility\n\nThe repository.\n\n## Production\n\n{files}\n"
        f"## Sourcing\n\nOn the record.\n\n## Unresolved/Pending\n\n{items}"
    )


def file_report(project, name="alpha", *, number="", **options):
    return write(project / "!ADMIN" / f"LEVELSET-{name}{number}.md", report(name, **options))


def checkpoints(project):
    return sorted(project.glob("!ADMIN/LEVELSET-CHECKPOINT-*.md"))


def signal_files(project):
    return sorted(project.glob("!/SIGNALS/SIGNAL-*.md"))


def section(checkpoint, name):
    return checkpoint.read_text().split(f"\n## {name}")[1].split("\n## ")[0].strip().split("\n")
