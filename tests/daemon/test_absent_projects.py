import shutil

import pytest

from tests.support.sandbox import echoes, entry, write


def move(project, app):
    project.rename(project.with_name("moved"))


def delete(project, app):
    shutil.rmtree(project)


def unmount(project, app):
    """What is left is an empty folder, on another device than the project was."""
    shutil.rmtree(project)
    project.mkdir()
    with app.store.write() as db:
        db.execute("UPDATE projects SET device = device + 1")


@pytest.mark.parametrize("take_away", [move, delete, unmount])
def test_absent_project_is_a_finding_and_loses_nothing(app, call, project, take_away):
    text = entry("First") + entry("Second")
    write(echoes(project), text)
    first = call("list", project=project)["entries"][0]["id"]
    call("show", project=project, id=first)
    before = call("list", project=project)

    take_away(project, app)
    [listed] = call("run.once", paths=[])["projects"]
    assert (listed["available"], listed["entries"]) == (False, 2)
    [finding] = [finding for finding in call("doctor")["findings"] if finding["code"] == "PROJECT_MISSING"]
    assert finding["path"] == str(project)
    assert not project.exists() or not list(project.iterdir())

    write(echoes(project), text)
    assert call("list", project=project) == before
    assert "PROJECT_MISSING" not in [finding["code"] for finding in call("doctor")["findings"]]
    assert [event["action"] for event in call("audit", project=project, id=first)["events"]] == ["created"]
