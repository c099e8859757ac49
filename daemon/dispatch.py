"""The table of operations. Each takes a request of `echokeep.api` and returns its reply."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_type_hints

import structlog
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_jsonable_python

from daemon.app import App, reporting_to
from daemon.protocol import Progress
from echokeep.api.messages import Request
from echokeep.base.discovery import modules, modules_containing
from echokeep.base.errors import EchokeepError, explain, usage_error
from echokeep.memory import projects
from echokeep.store.projects import GLOBAL

log = structlog.get_logger()

Asked = TypeVar("Asked", bound=Request[Any])
Reply = TypeVar("Reply")


class Operation(NamedTuple):
    function: Callable[[App, Any], object]
    catch_up: bool
    request: type[Request[Any]]


_OPERATIONS: dict[str, Operation] = {}


def operation(*, catch_up: bool = True) -> Callable[[Callable[[App, Asked], Reply]], Callable[[App, Asked], Reply]]:
    """Register `function(app, request)` for the type of request that it takes.

    With no daemon running, `catch_up` first indexes the files of the project that the request's `project`
    lies in, or of every project if it names none.
    """

    def register(function: Callable[[App, Asked], Reply]) -> Callable[[App, Asked], Reply]:
        hints = get_type_hints(function)
        request = hints["request"]
        assert hints["return"] == request.reply_type, f"{request.operation} answers with another type than it declares"
        _OPERATIONS[request.operation] = Operation(function, catch_up, request)
        return function

    return register


@cache
def operations() -> dict[str, Operation]:
    modules("daemon.operations")
    return _OPERATIONS


def _find(name: str) -> Operation:
    """A command with no daemon loads only the module that answers it. The daemon has loaded them all."""
    if name not in _OPERATIONS:
        for module in modules_containing("echokeep.api", f'operation="{name}"'):
            for request in vars(module).values():
                if getattr(request, "operation", None) == name:
                    modules_containing("daemon.operations", f"request: {request.__name__})")
    if found := _OPERATIONS.get(name) or operations().get(name):
        return found
    raise EchokeepError(
        "OPERATION_UNKNOWN", f"the daemon has no operation `{name}`", fix="Restart it after an upgrade."
    )


@cache
def _validator(name: str) -> type[BaseModel]:
    request = _find(name).request
    fields: dict[str, Any] = {
        key: (hint, getattr(request, key, ...)) for key, hint in get_type_hints(request, include_extras=True).items()
    }
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields)


def _request(name: str, arguments: object) -> dict[str, Any]:
    try:
        return dict(_validator(name).model_validate(arguments))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}" for detail in error.errors())
        raise usage_error("; ".join(problems), fix="Correct the arguments; see --help.") from None


def dispatch(app: App, name: str, arguments: object, progress: Progress | None = None) -> dict[str, Any]:
    """Run an operation on JSON arguments. Every failure comes out as an `EchokeepError`."""
    token = reporting_to.set(progress)
    try:
        request = _request(name, arguments)
        function, catch_up, typed = _find(name)
        if catch_up and not app.running:
            project = projects.find(app, request["project"]) if request.get("project") else None
            wanted = {GLOBAL, project.id if project else GLOBAL} if request.get("project") else None
            # Tying runs the stale check, whose changes a dry run must only report.
            app.catch_up(wanted, tie=not request.get("dry_run"))
        with app.requests.answering():
            reply: dict[str, Any] = to_jsonable_python(function(app, typed(**request)), fallback=vars)
        return reply
    except EchokeepError:
        raise
    except Exception as error:
        log.exception("operation.failed", operation=name, error=str(explain(error)))
        raise explain(error) from error
    finally:
        reporting_to.reset(token)
