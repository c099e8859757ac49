from tests.support.sandbox import commit_all, echoes, entry, git, wait_until, write


def test_a_running_daemon_follows_git_and_a_person_can_undo_it(sandbox, project):
    def branches():
        return {each["title"]: each["branch"] for each in sandbox.ask("list", project=project)["entries"]}

    write(echoes(project), entry("Base"))
    commit_all(project)
    daemon = sandbox.start(project)
    git(project, "switch", "-qc", "feature")
    sandbox.run("save", "Deploys wait for Monday.", "--title", "Deploys")
    write(echoes(project), entry("Base") + entry("Wrong"))
    commit_all(project)
    wait_until(lambda: "Wrong" in branches())
    git(project, "switch", "-q", "main")
    wait_until(lambda: branches() == {"Base": None, "Deploys": "feature", "Wrong": "feature"})
    wait_until(lambda: daemon.events("entries.kept", branch="feature"))
    assert "Kept from branch feature" in sandbox.run("search", "monday").stdout

    git(project, "switch", "-q", "feature")
    write(echoes(project), entry("Base"))
    commit_all(project)
    git(project, "switch", "-q", "main")
    wait_until(lambda: branches() == {"Base": None, "Deploys": "feature"})
    assert "missing" in sandbox.run("kept", "list").stdout
    sandbox.run("kept", "restore", "--branch", "feature")
    assert branches() == {"Base": None, "Deploys": None}
    commit_all(project)
    git(project, "merge", "--no-edit", "feature")
