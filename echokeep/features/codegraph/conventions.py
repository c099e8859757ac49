"""How a project is started, built and tested, as far as its files say."""

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import basename, dirname

from echokeep.features.codegraph.manifests import Manifests
from echokeep.features.codegraph.selection import is_test, language_of

_TASKS = ("build", "test", "lint", "check", "typecheck", "format", "fmt")
_TARGET = re.compile(rf"^({'|'.join(_TASKS)}) *:(?!=)", re.MULTILINE)
_TEST_NAME = re.compile(r"^test_(?=.*\.py$)|(?:_test|\.test|\.spec)\.\w+$")
_INSTALLERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_SIGNS = {
    "uv.lock": "Python dependencies are locked with uv",
    "poetry.lock": "Python dependencies are locked with Poetry",
    "pytest.ini": "Python tests run with `pytest`",
    "tox.ini": "Test environments run with `tox`",
    "noxfile.py": "Test sessions run with `nox`",
    "go.mod": "Go builds with `go build ./...` and tests with `go test ./...`",
    "Cargo.toml": "Rust builds with `cargo build` and tests with `cargo test`",
    "tsconfig.json": "TypeScript is checked with `tsc`",
    "Dockerfile": "There is a container build",
    ".pre-commit-config.yaml": "Commits are checked with `pre-commit`",
    ".gitlab-ci.yml": "CI runs on GitLab",
}
_PYTHON_TOOLS = {"pytest": "tests run with", "ruff": "is linted with", "mypy": "is type-checked with"}


def declared_commands(paths: set[str], manifests: Manifests) -> Iterator[str]:
    """The entry points that the project's top-level manifests declare."""
    if "pyproject.toml" in paths:
        for keys in (("project", "scripts"), ("tool", "poetry", "scripts")):
            for name, target in manifests.get("pyproject.toml", *keys, of=dict).items():
                yield f"The command `{name}` starts at `{target}`"
    if "package.json" in paths:
        for name, target in manifests.get("package.json", "bin", of=dict).items():
            yield f"The command `{name}` starts at `{target}`"
        for key in ("bin", "main"):
            if target := manifests.get("package.json", key, of=str):
                yield f"The package's `{key}` is `{target}`"
    if "Cargo.toml" in paths and "src/lib.rs" in paths:
        yield "The library starts at `src/lib.rs`"


def conventions(paths: set[str], manifests: Manifests) -> Iterator[str]:
    yield from (f"{meaning} (`{path}`)" for path, meaning in _SIGNS.items() if path in paths)
    if "pyproject.toml" in paths:
        if backend := manifests.get("pyproject.toml", "build-system", "build-backend", of=str):
            yield f"Python builds with `{backend}` (`pyproject.toml`)"
        tools = manifests.get("pyproject.toml", "tool", of=dict)
        yield from (f"Python {use} `{tool}` (`pyproject.toml`)" for tool, use in _PYTHON_TOOLS.items() if tool in tools)
    if "package.json" in paths:
        runner = next((name for lock, name in _INSTALLERS.items() if lock in paths), "npm")
        scripts = manifests.get("package.json", "scripts", of=dict)
        yield from (f"`{runner} run {task}` runs `{str(scripts[task])[:200]}`" for task in _TASKS if task in scripts)
    for path, tool in (("Makefile", "make"), ("justfile", "just")):
        if path in paths and (targets := sorted(set(_TARGET.findall(manifests.text(path))))):
            yield f"`{path}` has " + ", ".join(f"`{tool} {target}`" for target in targets)
    if any(path.startswith(".github/workflows/") for path in paths):
        yield "CI runs on GitHub Actions (`.github/workflows/`)"
    yield from _test_layout(paths)


def _test_layout(paths: set[str]) -> Iterator[str]:
    tests = [path for path in sorted(paths) if language_of(path) and is_test(path)]
    names = Counter(
        "test_*.py" if found[0] == "test_" else f"*{found[0]}"
        for path in tests
        if (found := _TEST_NAME.search(basename(path)))
    )
    for name, _ in names.most_common(1):
        yield f"Most test files are named `{name}`"
    tops = Counter(path.partition("/")[0] if is_test(f"{dirname(path)}/") else "" for path in tests)
    for top, _ in tops.most_common(1):
        yield f"Most tests are under `{top}/`" if top else "Most tests lie beside the code"
