"""One request to a screen: its project, what it asks for, and the ways to answer it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import URL
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from daemon.client import send
from daemon.web.outcomes import Outcome, Outcomes
from daemon.web.rendering import render
from daemon.web.words import from_home, sentence
from echokeep.api.projects import ListProjects, ProjectInfo
from echokeep.base.errors import EchokeepError, explain, usage_error

Choice = TypeVar("Choice")
PAGE_SIZE = 25
_LAST_PAGE = 10**6


def address_of(project: ProjectInfo) -> str:
    """The same in every run, and different for two projects of one name."""
    name = re.sub(r"[^a-z0-9]+", "-", project.path.name.lower()).strip("-") or "project"
    return f"/p/{name}-{sha256(bytes(project.path)).hexdigest()[:8]}"


def not_found(what: str) -> EchokeepError:
    return EchokeepError("PAGE_UNKNOWN", f"there is no such {what}", fix="Check the address, or go to the overview.")


@dataclass
class Paging:
    page: int  # from 1
    size: int = PAGE_SIZE

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size


class Visit:
    def __init__(self, request: Request, form: dict[str, str]) -> None:
        self.request = request
        self.outcomes: Outcomes = request.app.state.outcomes
        self.projects: list[ProjectInfo] = []
        self.project: ProjectInfo | None = None
        self._given = {**request.query_params, **form, **request.path_params}

    def find_project(self) -> None:
        self.projects = sorted(send(ListProjects()).projects, key=lambda each: (each.path.name.lower(), each.path))
        if name := self.request.path_params.get("project"):
            self.project = next((each for each in self.projects if address_of(each) == f"/p/{name}"), None)
            if not self.project:
                raise not_found("project")

    @property
    def folder(self) -> str:
        """The project, as requests name it."""
        assert self.project
        return str(self.project.path)

    def __getitem__(self, name: str) -> str:
        """A part of the path, a field of the form or a parameter; empty if there is none."""
        # Browsers send every line break as CRLF.
        return str(self._given.get(name, "")).replace("\r\n", "\n")

    def number(self, name: str) -> int | None:
        return int(self[name]) if self[name].isdecimal() and len(self[name]) < 16 else None

    def choice(self, name: str, choices: tuple[Choice, ...], default: Choice | None = None) -> Choice:
        found = next((each for each in choices if each == (self[name] or default)), None)
        if found is None:
            raise usage_error(f"{name} cannot be {self[name][:40]!r}", fix="Choose one of the values on the page.")
        return found

    def paging(self, size: int = PAGE_SIZE) -> Paging:
        return Paging(min(self.number("page") or 1, _LAST_PAGE), size)

    def url(self, *parts: str, **parameters: object) -> str:
        """An address in this project."""
        path = "/".join([address_of(self.project) if self.project else "", *(quote(part, safe="") for part in parts)])
        query = urlencode({name: value for name, value in parameters.items() if value})
        return f"{path or '/'}?{query}".rstrip("?")

    def here(self, **changes: object) -> str:
        """This address with other parameters."""
        parameters = {**self.request.query_params, "done": None, **changes}
        return f"{quote(self.request.scope['path'])}?{urlencode({k: v for k, v in parameters.items() if v})}".rstrip(
            "?"
        )

    def came_from(self) -> str:
        """The page whose form this is. The gate has seen to it that it is ours."""
        page = URL(self.request.headers.get("referer", self.url())).remove_query_params("done")
        return f"/{page.path.lstrip('/')}?{page.query}".rstrip("?")

    def short(self, path: str) -> str:
        """A path from the project's folder, or else from the home folder."""
        return from_home(path.removeprefix(f"{self.project.path}/") if self.project else path)

    def show(self, template: str, *, status: int = 200, **values: Any) -> Response:
        values.setdefault("outcome", self.outcomes.find(self.number("done") or 0))
        return render(template, status=status, visit=self, address_of=address_of, **values)

    def go(self, outcome: Outcome, to: str | None = None) -> Response:
        """Answer a form: on to a page, by default its own, which tells what came of it."""
        outcome.origin = outcome.origin or self.came_from()
        self.outcomes.add(outcome)
        return RedirectResponse(str(URL(to or self.came_from()).include_query_params(done=outcome.number)), 303)


def failure(error: EchokeepError) -> Outcome:
    return Outcome(sentence(str(error)), [error.fix], failed=True)


def _error_page(visit: Visit, error: EchokeepError) -> Response:
    status = 404 if error.code.endswith("_UNKNOWN") else 400 if error.code == "BAD_USAGE" else 500
    return visit.show("error.html", status=status, error=error, missing=status == 404)


def refused(request: Request, error: Exception) -> Response:
    """The answer where no screen takes the address, or not with this method."""
    status = getattr(error, "status_code", 404)
    return Visit(request, {}).show("error.html", status=status, error=not_found("page"), missing=True)


def _route(method: str, path: str, answer: Callable[[Visit], Response], *, with_projects: bool) -> Route:
    def run(visit: Visit) -> Response:
        try:
            if with_projects:
                visit.find_project()
            return answer(visit)
        except Exception as error:
            return visit.go(failure(explain(error))) if method == "POST" else _error_page(visit, explain(error))

    async def endpoint(request: Request) -> Response:
        async with request.form(max_files=0) as form:
            fields = {name: str(value) for name, value in form.items()}
        return await run_in_threadpool(run, Visit(request, fields))

    return Route(path, endpoint, methods=[method])


def screen(path: str, answer: Callable[[Visit], Response], *, with_projects: bool = True) -> Route:
    """A GET, which changes nothing."""
    return _route("GET", path, answer, with_projects=with_projects)


def action(path: str, answer: Callable[[Visit], Response]) -> Route:
    """A POST. If it fails, the page that it came from says why."""
    return _route("POST", path, answer, with_projects=True)
