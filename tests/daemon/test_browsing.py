import pytest

from tests.support.sandbox import echoes, entry, write


def test_browsing_pages_by_date_and_filters(call, project):
    days = (
        entry(f"Day {day}", date=f"2026-05-{day:02}", tier="Etched" if day == 3 else "Inscribed") for day in (2, 4, 3)
    )
    write(echoes(project), "".join(days) + entry("Ancient", tier="Traced", date="2020-01-01"))
    call("gc")

    def titles(**options):
        page = call("browse", project=project, **options)
        return [each["title"] for each in page["entries"]], page["total"]

    assert titles(limit=2) == (["Day 4", "Day 3"], 3)
    assert titles(offset=2, archived=True) == (["Day 2", "Ancient"], 4)
    assert titles(tier="etched") == (["Day 3"], 1)
    assert titles(kind="instructions") == titles(retired=True) == ([], 0)
    newest = call("browse", project=project)["entries"][0]["id"]
    call("verdict.give", project=project, id=newest, kind="deprecated", confirmed_by="page")
    assert (titles(retired=True), titles(since="2026-05-03")) == ((["Day 4"], 1), (["Day 3"], 1))


def test_questions_come_in_a_window_around_the_one_asked_for(call, project):
    write(echoes(project), "".join(entry(name) for name in ("Ant", "Bee", "Cat", "Dog", "Eel")))
    for each in call("list", project=project)["entries"]:
        call("verdict.request", project=project, id=each["id"])
    keys = [each["key"] for each in call("questions", project=project)["questions"]]

    def window(around):
        found = call("questions", project=project, around=around, limit=3)
        return found["offset"], [each["key"] for each in found["questions"]], found["total"]

    assert [window(keys[2]), window(keys[4]), window("gone")] == [(1, keys[1:4], 5), (2, keys[2:], 5), (0, keys[:3], 5)]


def test_questions_do_not_wait_for_many_entries_to_be_compared(call, project):
    write(echoes(project), "".join(entry(f"Note {number}", tier="Etched") for number in range(301)))
    assert call("questions", project=project)["complete"] is False
    write(echoes(project), entry("One"))
    assert call("questions", project=project)["complete"] is True


def test_the_summary_agrees_with_stats(app, call, project):
    old = entry("Old", tier="Etched", date="2020-01-01") + entry("Ancient", tier="Traced", date="2020-01-01")
    write(echoes(project), old + entry("New", date=app.today().isoformat()))
    call("gc")
    [found] = call("search", project=project, query="old")["results"]
    call("verdict.give", project=project, id=found["id"], kind="verified", confirmed_by="page")
    summary, stats = call("summary", project=project), call("stats", project=project)
    assert (summary["entries"], summary["archived"], summary["verified"], sum(summary["written"])) == (3, 1, 1, 1)
    weeks = [(week["week"], week["written"]) for week in stats["activity"]]
    assert list(zip(summary["mondays"], summary["written"], strict=True)) == weeks


@pytest.mark.parametrize("typed", ["mi", "migr", "migratio", "MIGRATI", "staging migr", "überpr"])
def test_a_half_typed_word_finds_its_entry(call, project, typed):
    write(echoes(project), entry("Deploys", "Run migrations on staging, nach der Überprüfung.") + entry("Other"))
    found = call("search", project=project, query=typed, unfinished=True)["results"]
    assert [each["title"] for each in found] == ["Deploys"]


def test_a_word_is_finished_only_on_request_and_not_after_a_blank(call, project):
    write(echoes(project), entry("Deploys", "Run migrations on staging."))
    assert call("search", project=project, query="migr")["results"] == []
    assert call("search", project=project, query="migr ", unfinished=True)["results"] == []
