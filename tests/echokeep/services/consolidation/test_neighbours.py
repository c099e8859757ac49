from echokeep.services.consolidation.neighbours import Neighbours
from echokeep.store import comparing, projects
from tests.support.sandbox import echoes, entry, write


def test_they_are_found_on_both_sides_of_another_projects_bulk(app, call, project, tmp_path):
    call("save", project=project, content="Walrus tusks are polished with chalk.")
    other = tmp_path / "other"
    write(echoes(other), "".join(entry(f"Walrus tusks {number}") for number in range(2100)))
    call("project.add", paths=[other])
    call("save", project=project, content="Walrus tusks are stored in the attic.")

    with app.store.read() as db:
        project_id = projects.id_at(db, project)
        assert comparing.spans(db, project_id) == [(2102, 2102), (1, 1)]
    assert Neighbours(app.store).by_words("walrus tusks", project_id) == [2102, 1]
