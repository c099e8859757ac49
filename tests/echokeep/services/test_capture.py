from echokeep.services.capture import save_learnings, save_summary

TEXT = "Lesson: the walrus cache must be emptied before every release build."


def test_learnings_are_saved_once_without_an_operation(app, project):
    first, again = (save_learnings(app, str(project), TEXT) for _ in range(2))
    assert (first.saved, again.saved) == (1, 0)
    assert [(saved.status, saved.id) for saved in again.entries] == [("duplicate", first.entries[0].id)]


def test_a_summary_is_an_observation_that_names_its_session(app, project):
    entry = save_summary(app, str(project), "Moved the walrus cache.", session="s1").entry
    assert (entry.title, entry.tier, entry.source) == ("Session: Moved the walrus cache.", "observations", "session:s1")
