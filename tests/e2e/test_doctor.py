from tests.support.sandbox import echoes, write


def test_other_projects_findings_are_counted_and_still_decide_the_exit_code(sandbox, project):
    other = sandbox.root / "other"
    broken = write(echoes(other), b"## Inscribed \xe2\x80\x94 \xff\xfe (2026-06-01)\n\n\x00\xff\n")
    sandbox.start(project, other)
    findings = sandbox.json("doctor", code=1)["findings"]
    assert str(broken) in {finding["path"] for finding in findings}
    here = sandbox.run("doctor", code=1).stdout
    assert str(broken) not in here and "Other projects: 1 error" in here
    assert str(broken) in sandbox.run("doctor", "--all", code=1).stdout
    assert str(broken) in sandbox.run("doctor", cwd=other, code=1).stdout
