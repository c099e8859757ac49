from subprocess import PIPE

from echokeep.base.children import start_module
from tests.support.sandbox import write


def test_child_imports_from_our_path_and_never_from_its_working_directory(tmp_path, project, monkeypatch):
    write(tmp_path / "ours" / "greeter.py", "import os, sys; print('ours', os.environ['EXTRA'], *sys.argv[1:])")
    write(project / "greeter.py", "print('theirs')")
    monkeypatch.syspath_prepend(tmp_path / "ours")
    child = start_module("greeter", 1, "a  b", env={"EXTRA": "set"}, cwd=project, stdout=PIPE)
    assert child.communicate()[0] == b"ours set 1 a  b\n"
