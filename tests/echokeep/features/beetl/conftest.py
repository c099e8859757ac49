import pytest

from tests.support.beetl import Layer


@pytest.fixture
def layer(sandbox):
    return Layer(sandbox)


@pytest.fixture
def codes(call):
    """What `doctor` finds about beetl."""

    def codes():
        found = (finding["code"] for finding in call("doctor")["findings"])
        return sorted(code for code in found if code.startswith(("TERMINAL", "GLOBAL", "BEETL")))

    return codes
