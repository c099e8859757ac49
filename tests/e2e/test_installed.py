"""echokeep installed into an environment of its own, away from the checkout."""

import json
import plistlib
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.support.page import Client, serving
from tests.support.sandbox import REPOSITORY, append, commit_all, echoes, entry, wait_until, write

SOURCES = ("daemon", "echokeep", "jobs", "watchers", "systemd", "launchd")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", source.parent, source)
    return next(source.parent.glob("*.whl"))


def git_url(source):
    commit_all(source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_installed_copy_runs_its_main_job_beside_a_projects_own_jobs(sandbox, project, package):
    source, environment = sandbox.root / "source", sandbox.root / "an environment"
    for folder in SOURCES:
        shutil.copytree(REPOSITORY / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "echokeep_launcher.py"):
        shutil.copy(REPOSITORY / file, source)
    # The dependencies are borrowed. A folder named in a .pth file has its own ones ignored, so the checkout is not.
    venv.create(environment, symlinks=True)
    write(next(environment.glob("lib/*/site-packages")) / "borrowed.pth", sysconfig.get_path("purelib"))
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile")
    run(environment / "bin/python", "-m", "pip", "install", *offline, package(source), cwd=sandbox.root)
    shutil.rmtree(source)

    for name in ("jobs", "daemon", "watchers"):
        write(project / name / "__init__.py", "raise SystemExit('the project has its own')\n")
    write(sandbox.root / "fakes/systemctl", "#!/bin/sh\n").chmod(0o755)
    sandbox.env |= {"PYTHONPATH": str(project), "PATH": f"{sandbox.root / 'fakes'}:{sandbox.env['PATH']}"}
    executable = environment / "bin/echokeep"

    def echokeep(*arguments):
        return run(executable, *arguments, cwd=project, env=sandbox.env)

    agent = plistlib.loads(echokeep("service", "install", "--print", "--platform", "launchd").encode())
    assert agent["ProgramArguments"] == [str(executable), "run"]
    assert f'ExecStart=:"{executable}" "run"' in echokeep("service", "install", "--print", "--platform", "systemd")

    write(echoes(project), entry("Stale", tier="Traced", date="2020-01-01"))
    daemon = sandbox.start(project, command=[executable])
    wait_until(lambda: daemon.events("job.finished", job="graduation"))
    append(echoes(project), entry("Fresh", tier="Etched"))
    wait_until(lambda: sandbox.titles("fresh"))
    layers = {item["title"]: item["layer"] for item in json.loads(echokeep("list", "--json"))["entries"]}
    assert layers == {"Stale": "archival", "Fresh": "semantic"}
    with serving(sandbox, "--no-open", command=[executable]) as url:
        browser = Client(url)
        browser.enter()
        assert "Fresh" in browser.ask(f"{browser.ask('/').getheader('Location')}/memory").text
        assert {browser.ask(f"/static/{name}").status for name in ("page.css", "page.js", "icon.svg")} == {200}
    assert daemon.stop() == 0
