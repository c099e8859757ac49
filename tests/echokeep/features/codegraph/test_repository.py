from echokeep.features.codegraph.repository import blob, head_stamp
from tests.support.sandbox import commit_all, git, write


def test_the_stamp_moves_with_head_in_every_kind_of_checkout(project):
    write(project / "part/a.py", "")
    commit_all(project)
    git(project, "worktree", "add", "-b", "side", side := project.parent / "side")
    for checkout, folder in ((project, project), (project, project / "part"), (side, side)):
        stamps = [head_stamp(folder)]
        assert head_stamp(folder) == stamps[0]
        for _ in range(2):
            commit_all(checkout)
            git(checkout, "pack-refs", "--all")
            stamps.append(head_stamp(folder))
        git(checkout, "checkout", "-q", "HEAD~1")
        assert len({*stamps, head_stamp(folder)}) == 4


def test_a_partial_clone_is_never_made_to_fetch(project):
    write(project / "a.py", "x = 1\n")
    commit_all(project)
    git(project, "config", "uploadpack.allowFilter", "true")
    git(project, "clone", "--filter=blob:none", "--no-checkout", project.as_uri(), clone := project.parent / "clone")
    assert blob(project, "HEAD:./a.py", limit=100) == b"x = 1\n"
    assert blob(clone, "HEAD:./a.py", limit=100) is None
