"""Saving lessons, and reading what a hook said."""

import re

import pytest


def ids_in(text):
    return re.findall(r"^- ([0-9a-f]{12}) ", text, re.MULTILINE)


@pytest.fixture
def lesson(call, project):
    """Save a text with these triggers, and return its id."""
    return lambda content, *when, **more: call("save", project=project, content=content, when=when, **more)["id"]


@pytest.fixture
def before(hook):
    """What an agent is told before a command."""
    return lambda command, **more: hook("pre-tool-use", command=command, **more)
