"""A file is edited while an exchange with the server is under way."""

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.team import exchange
from echokeep.features.team.sql import team_outbox
from tests.support.sandbox import entry
from tests.support.team import settle


def version(body):
    return entry("Pool size", body)


def all_versions(*machines):
    """The winner, and then the kept versions, which must be the same on every machine."""
    settle(*machines)
    (agreed,) = {(*each.texts(), *sorted(lost.content for lost in each.lost())) for each in machines}
    return agreed


def test_an_edit_made_while_a_verdict_is_sent_keeps_the_teammates_version(machine, monkeypatch):
    a, b = machine("dev-a", version("Base.")), machine("dev-b", version("Base."))
    b.write(version("By b."))
    settle(b, a)
    a.judge(a.id("Pool size"), "verified")  # this offers b's text, which a's file has never had
    send = exchange.send

    def send_and_edit(*arguments):
        monkeypatch.setattr(exchange, "send", send)
        sent = send(*arguments)
        a.write(version("By a."))
        return sent

    monkeypatch.setattr(exchange, "send", send_and_edit)
    a.sync()
    assert sorted(all_versions(a, b)) == ["By a.", "By b."]


def test_a_text_that_won_by_my_verdict_is_not_mine_to_overwrite(machine, monkeypatch):
    a, b, c = (machine(role, version("Base.")) for role in ("dev-a", "dev-b", "dev-c"))
    b.write(version("By b."))
    settle(b, a)
    a.judge(a.id("Pool size"), "verified")
    c.write(version("By c."))
    c.sync()
    with monkeypatch.context() as patch, pytest.raises(EchokeepError):
        patch.setattr(team_outbox, "confirm", lambda *_: 1 / 0)  # the process dies once the server has committed
        a.sync()
    a.write(version("By a."))
    assert sorted(all_versions(a, b, c)) == ["By a.", "By b.", "By c."]


def test_two_edits_of_my_own_in_a_row_are_no_conflict(machine, monkeypatch):
    a, b = machine("dev-a", version("Base.")), machine("dev-b", version("Base."))
    a.write(version("First."))
    with monkeypatch.context() as patch, pytest.raises(EchokeepError):
        patch.setattr(team_outbox, "confirm", lambda *_: 1 / 0)
        a.sync()
    a.write(version("Second."))
    assert all_versions(a, b) == ("Second.",)
