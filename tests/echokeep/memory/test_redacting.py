"""A store that was filled under the first release's rules of redaction."""

from contextlib import contextmanager
from functools import partial

import pytest

from echokeep.memory.redacting import redact_again
from echokeep.model import propose
from echokeep.model.secrets import first_rules
from echokeep.store import meta, reasons
from tests.support.redaction_cases import filled
from tests.support.sandbox import append, echoes, entry, write

LEAKED, (SECRET,) = filled("Log in with curl -u admin:«alnum» first.")
GARBLED = "Call connect(password=db_password) once."
CUT_SHORT = "Wrap names in `<private>` when you write."
HIDDEN = LEAKED.replace(SECRET, "[REDACTED]")
# What a file says, and what is stored after the upgrade.
TEXTS = [(LEAKED, HIDDEN), (GARBLED, GARBLED), (f"{LEAKED} {GARBLED}", f"{HIDDEN} {GARBLED}"), (CUT_SHORT, CUT_SHORT)]


@pytest.fixture
def before_the_upgrade(app, monkeypatch):
    @contextmanager
    def first_release():
        with monkeypatch.context() as patch:
            cleaned = partial(propose._cleaned, strip=first_rules.strip_private, hide=first_rules.redact)
            patch.setattr(propose, "_cleaned", cleaned)
            patch.setattr(propose, "_formerly", lambda *_: ())
            patch.setattr(propose, "redact", first_rules.redact)
            patch.setattr(propose, "secret_spans", first_rules.secret_spans)
            with app.store.write() as db:
                meta.put(db, "redaction_rules", None)
            yield
        redact_again(app)

    return first_release


@pytest.mark.parametrize("kind", ["verified", "rejected"])
@pytest.mark.parametrize(("written", "stored"), TEXTS)
def test_an_entry_keeps_its_id_and_verdict(before_the_upgrade, call, sandbox, project, written, stored, kind):
    def shown():
        found = call("show", project=project, id=old["id"])
        return found["content"], "verified" if found["verified"] else found["state"]

    with before_the_upgrade():
        write(echoes(project), entry("Login", written) + entry("Login", f"Then: {written}"))
        old, namesake = sorted(call("list", project=project)["entries"], key=lambda e: e["line"])
        assert old["content"] != stored
        call("verdict.give", project=project, id=old["id"], kind=kind, reason=LEAKED, confirmed_by="--yes")
        call("backup")
    assert SECRET.lower().encode() not in sandbox.stored_bytes().lower()
    assert shown() == (stored, kind)
    assert call("show", project=project, id=namesake["id"])["content"] == f"Then: {stored}"
    call("verdict.undo", project=project, id=old["id"], confirmed_by="--yes")
    write(echoes(project, "other"), entry("Login", written))
    assert shown() == (stored, "active")


@pytest.mark.parametrize("written", [written for written, _ in TEXTS])
@pytest.mark.parametrize("status", ["forgotten", "rejected"])
def test_what_was_ruled_out_stays_out(before_the_upgrade, call, project, written, status):
    with before_the_upgrade():
        write(echoes(project), entry("Login", written))
        (old,) = call("list", project=project)["entries"]
        if status == "forgotten":
            call("forget", project=project, id=old["id"], confirmed_by="--yes")
        else:
            call("verdict.give", project=project, id=old["id"], kind=status, reason="no", confirmed_by="--yes")
        write(echoes(project), entry("Other"))
        call("list", project=project)
    assert call("save", project=project, title="Login", content=written)["status"] == status
    append(echoes(project), entry("Login", written))
    assert [e["title"] for e in call("list", project=project)["entries"]] == ["Other"]


def test_an_entry_that_no_file_holds_is_redacted_too(before_the_upgrade, call, sandbox, project):
    with before_the_upgrade():
        write(echoes(project), entry("Login", LEAKED) + entry("Other"))
        (old,) = (e for e in call("list", project=project)["entries"] if e["title"] == "Login")
        write(echoes(project), entry("Other"))
        call("list", project=project)
        assert SECRET.encode() in sandbox.stored_bytes()
    assert SECRET.lower().encode() not in sandbox.stored_bytes().lower()
    append(echoes(project), entry("Login", LEAKED))
    assert {e["id"]: e["content"] for e in call("list", project=project)["entries"]}[old["id"]] == HIDDEN


def test_the_reason_for_a_text_that_was_forgotten_earlier_goes(before_the_upgrade, call, sandbox, project, monkeypatch):
    with before_the_upgrade(), monkeypatch.context() as patch:
        patch.setattr(reasons, "erase", lambda *_: None)
        patch.setattr(reasons, "erase_of_forgotten", lambda *_, **__: 0)
        write(echoes(project), entry("Address", "Lives at Wombatstreet 12."))
        (old,) = call("list", project=project)["entries"]
        call(
            "verdict.give", project=project, id=old["id"], kind="rejected", reason="Wombatstreet", confirmed_by="--yes"
        )
        call("backup")
        call("forget", project=project, id=old["id"], confirmed_by="--yes")
        assert b"Wombatstreet" in sandbox.stored_bytes()
    assert b"Wombatstreet" not in sandbox.stored_bytes()


def test_save_says_what_it_changed(call, project):
    text = f"{GARBLED}\n<private>a\nb</private>\n{LEAKED}\n{CUT_SHORT}\nEnd <private>gone"
    saved = call("save", project=project, title="Login", content=text)
    assert [(change["line"], change["kind"]) for change in saved["changes"]] == [
        (2, "private"),
        (4, "secret"),
        (6, "private"),
    ]
    assert saved["changes"][1]["what"] == "20 characters became [REDACTED] after: Log in with curl -u admin:"
    assert SECRET not in str(saved)
    assert saved["entry"]["content"] == f"{GARBLED}\n\n{HIDDEN}\n{CUT_SHORT}\nEnd"
    assert call("save", project=project, content=f"{GARBLED} {CUT_SHORT}")["changes"] == []
