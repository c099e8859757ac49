"""The steps of `setup`. Each first says what it would do, asks if that is anything, and fails alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from daemon.mcp.openings import Openings
from daemon.service.install import choose, install_service, service_status, uninstall_service
from daemon.setup.config_file import Change, edit_file
from daemon.setup.harnesses import Harness, Part
from daemon.setup.wiring import missing_daemon
from echokeep.base.checkouts import enclosing_root
from echokeep.base.errors import EchokeepError, explain
from echokeep.base.home import Home


@dataclass
class Step:
    target: str
    what: str
    path: str
    result: Change | Literal["skipped", "failed"]
    error: dict[str, str | None] | None = None

    @property
    def changes(self) -> bool:
        return self.result in ("created", "updated", "deleted")


@dataclass
class Setup:
    remove: bool
    dry_run: bool
    agree: Callable[[str], bool]
    steps: list[Step] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def _edit(self, harness: Harness, part: Part, *, dry_run: bool) -> Step:
        step = Step(harness.name, part.what, str(part.path), "failed")
        try:
            edit = part.remove if self.remove else part.add
            step.result = edit_file(part.path, edit, dry_run=dry_run, within=part.within)
        except (EchokeepError, OSError) as error:
            step.error = explain(error).as_json() | {"path": step.path}
        return step

    def harness(self, harness: Harness) -> None:
        steps = [self._edit(harness, part, dry_run=True) for part in harness.parts]
        for number, step in enumerate(steps):
            if step.result == "created" and any(earlier.path == step.path for earlier in steps[:number]):
                step.result = "updated"
        due = [step for step in steps if step.changes]
        if due and not self.dry_run:
            *others, last = dict.fromkeys(step.what for step in due)
            what = f"{', '.join(others)} and {last}" if others else last
            paths = ", ".join(dict.fromkeys(step.path for step in due))
            question = f"Remove the {what} from" if self.remove else f"Add the {what} to"
            if self.agree(f"{question} {harness.name} ({paths})?"):
                steps = [self._edit(harness, part, dry_run=False) for part in harness.parts]
                if not self.remove and any(step.changes for step in steps):
                    self.advice.append(harness.advice)
            else:
                for step in due:
                    step.result = "skipped"
        self.steps += steps

    def record_openings(self, home: Home) -> None:
        """So that even a client's first session has its tools at once."""
        if not Openings(home).are_current():
            import anyio

            from daemon.mcp.recording import record_if_outdated

            anyio.run(record_if_outdated, home)

    def service(self, home: Home) -> None:
        status = service_status()
        step = Step("daemon", "service", status.path, "unchanged")
        self.steps.append(step)
        if self.remove and status.installed:
            step.result = "deleted"
        elif not self.remove and not (status.current and status.enabled and status.running):
            step.result = "updated" if status.installed else "created"
        if self.dry_run or not step.changes:
            return
        if not self.agree("Stop and remove the service?" if self.remove else "Run the daemon as a service at login?"):
            step.result = "skipped"
            return
        try:
            (uninstall_service if self.remove else install_service)(home)
        except (EchokeepError, OSError) as error:
            # A container has no service manager, and the rest is of use there all the same.
            problem = explain(error)
            could_work = problem.code != "ALREADY_RUNNING" and choose().answers()
            step.result, step.error = "failed" if self.remove or could_work else "skipped", problem.as_json()

    def advise_on_daemon(self, home: Home) -> None:
        if any(step.what == "service" and step.result not in ("skipped", "failed") for step in self.steps):
            return
        if advice := missing_daemon(home):
            self.advice.append(advice)


def project_folder(start: str, known: list[Path]) -> Path:
    """The registered project or the checkout around a folder, else the folder itself."""
    folder = Path(start).resolve()
    if not folder.is_dir():
        raise EchokeepError("PROJECT_MISSING", "no such folder", fix="Check the path.", path=folder)
    return enclosing_root(folder, known.__contains__) or folder
