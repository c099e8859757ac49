import re

from daemon.dispatch import operations
from echokeep.base.discovery import modules_containing


def test_each_operation_can_be_found_without_loading_the_others():
    for name, found in operations().items():
        declaring = modules_containing("echokeep.api", f'operation="{name}"')
        answering = modules_containing("daemon.operations", f"request: {found.request.__name__})")
        assert found.request.__module__ in [module.__name__ for module in declaring]
        assert found.function.__module__ in [module.__name__ for module in answering]


def test_a_command_with_no_daemon_loads_only_its_own_operations(sandbox):
    done = sandbox.run("project", "list", "--json", env={"PYTHONVERBOSE": "1"})
    loaded = set(re.findall(r"^import '([\w.]+)'", done.stderr, re.MULTILINE))
    assert {name for name in loaded if name.startswith("daemon.operations.")} == {"daemon.operations.projects"}
    assert not loaded & {"rich.console", "apscheduler"}
