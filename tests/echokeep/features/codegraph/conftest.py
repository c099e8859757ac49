import pytest

from tests.support.sandbox import commit_all, write


@pytest.fixture
def crawl(call, project):
    """Write and commit these files, then crawl."""

    def crawl(files=None, **options):
        for path, text in (files or {}).items():
            write(project / path, text)
        if files:
            commit_all(project)
        return call("crawl", project=project, **options)

    return crawl


@pytest.fixture
def callers(call, project):
    def callers(symbol, key="callers"):
        sites = call("code.callers", project=project, symbol=symbol)[key]
        return {f"{site['path']}:{site['caller'] or ''}" for site in sites}

    return callers


@pytest.fixture
def imports(call, project):
    return lambda path: [one["path"] for one in call("code.deps", project=project, path=path)["imports"]]
