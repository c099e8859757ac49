from tests.support.delivery import before, lesson  # noqa: F401
