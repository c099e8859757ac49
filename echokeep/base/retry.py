"""Short retries of I/O. Backoff that must outlive a restart is a column of its table instead."""

from collections.abc import Callable
from typing import TypeVar

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_fixed

T = TypeVar("T")


def retry(action: Callable[[], T], *, on: type[Exception], attempts: int, pause: float) -> T:
    """Call `action` until it stops raising `on`. The last attempt's error is raised as it is."""
    return Retrying(
        retry=retry_if_exception_type(on),
        stop=stop_after_attempt(attempts),
        wait=wait_fixed(pause),
        reraise=True,
    )(action)
