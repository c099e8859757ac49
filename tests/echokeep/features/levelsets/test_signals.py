import pytest
import yaml

from echokeep.base.errors import EchokeepError
from tests.support.levelsets import SECRET, file_report, signal_files
from tests.support.sandbox import write

BY_HAND = (
    "---\nfrom: scribe\nto: alpha\ntype: Escalation\npriority: URGENT\nstatus: open\nsubject: Push: now\n---\nBody\n"
)


@pytest.fixture
def send(call, project):
    def send(**fields):
        return call("signal.send", project=project, **{"type": "BLOCK", "subject": "Need a key", **fields})["signals"][
            0
        ]

    return send


@pytest.fixture
def told(hook):
    def told(*agents, event="session-start", session="", **arguments):
        return hook(event, session=session, agents=agents, **arguments)

    return told


def test_all_four_kinds_and_a_collision_is_always_urgent(send, call, project):
    for kind in ("escalate", "Block", "DISCOVERY", "collision"):
        send(type=kind, priority="low")
    listed = [(signal["type"], signal["priority"]) for signal in call("signal.list", project=project)["signals"]]
    assert listed == [("COLLISION", "urgent"), ("BLOCK", "low"), ("DISCOVERY", "low"), ("ESCALATE", "low")]


def test_words_cannot_add_a_field_and_nothing_private_is_written(send, project, sandbox):
    send(subject=f"x\nstatus: closed\n--- {SECRET}", body="Kept <private>hush</private>\n\n- off the record: hush")
    (path,) = signal_files(project)
    _, head, body = path.read_text().split("---\n")
    assert list(yaml.safe_load(head)) == ["date", "from", "to", "type", "priority", "status", "subject"]
    assert (yaml.safe_load(head)["status"], yaml.safe_load(head)["from"]) == ("open", "tester")
    assert "Kept" in body
    assert not [word for word in (b"hush", SECRET.encode()) if word in path.read_bytes() + sandbox.stored_bytes()]


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "PING"},
        {"subject": " "},
        {"subject": "off the record: x"},
        {"subject": "x" * 301},
        {"body": "x" * 2**20},
    ],
    ids=["type", "empty", "private", "subject", "body"],
)
def test_a_wrong_signal_is_refused(send, project, fields):
    with pytest.raises(EchokeepError) as refusal:
        send(**fields)
    assert refusal.value.code == "BAD_USAGE"
    assert signal_files(project) == []


@pytest.mark.parametrize("status", ["status: open\n", ""])
def test_ack_changes_only_the_status(call, project, status):
    def saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    text = BY_HAND.replace("status: open\n", "").replace("---\nBody", "STATUS---\n<private>mine</private>")
    path = write(project / "!" / "signals" / "signal-7.md", saved(text.replace("STATUS", status)))
    for _ in range(2):
        assert call("signal.ack", project=project, id="7", by="alpha")["signals"][0]["status"] == "acknowledged"
    new = 'status: acknowledged\nacknowledged_by: alpha\nacknowledged_at: "2026-06-01T12:00:00+00:00"\n'
    assert path.read_bytes() == saved(text.replace("STATUS", new))
    assert call("signal.list", project=project)["signals"] == []
    assert len(call("signal.list", project=project, closed=True)["signals"]) == 1
    with pytest.raises(EchokeepError, match="no signal"):
        call("signal.ack", project=project, id="../8")


def test_a_signal_reaches_its_addressee_once_a_session(send, told, project):
    file_report(project, "lead")
    send(subject="For two", to="Code Authority, beta")
    send(subject="For the top", to="Tier 1", type="ESCALATE")
    send(subject="For everyone")

    def subjects(text):
        return {subject for subject in ("For two", "For the top", "For everyone") if subject in text}

    assert subjects(told("code-authority", session="s")) == {"For two", "For everyone"}
    assert subjects(told("code-authority", session="s", event="user-prompt-submit", prompt="go on")) == set()
    assert subjects(told("lead")) == {"For the top", "For everyone"}
    assert len(subjects(told())) == 3


def test_a_report_is_due_by_the_agents_own_latest(told, call, project, clock):
    assert told() == ""
    call("levelset.switch", project=project, enabled=True)
    assert "none yet" in told()
    file_report(project, "alpha", date="2026-05-30T12:00:00Z")
    file_report(project, "beta", date="2026-06-01T11:00:00Z")
    assert "your latest is 48 hours old" in told("alpha")
    assert "is due" not in told("beta") + told()
    clock.advance(hours=23)
    assert "the latest is 24 hours old" in told()


def test_a_subject_that_goes_off_the_record_is_erased(told, project, sandbox):
    path = write(project / "!" / "SIGNALS" / "SIGNAL-1.md", BY_HAND.replace("Push", "axolotl"))
    assert 'Urgent ESCALATE signal from "scribe" to "alpha": "axolotl: now"' in told("alpha")
    write(path, BY_HAND.replace("Push", "axolotl (off the record)"))
    assert "(no subject)" in told("alpha")
    assert b"axolotl" not in sandbox.stored_bytes()
    assert sandbox.stored_bytes().count(b"signal.urgent") == 1


def test_a_file_that_is_no_signal_is_a_finding(send, call, project):
    write(project / "!" / "SIGNALS" / "SIGNAL-1.md", BY_HAND.replace("Escalation", "ping"))
    send()
    assert len(call("signal.list", project=project)["signals"]) == 1
    assert "SIGNAL_INVALID" in [finding["code"] for finding in call("doctor")["findings"]]
