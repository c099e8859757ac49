import pytest

from echokeep.features.history.prompts import looks_standing


def contents(call, project):
    return [(entry["content"], entry["origin"]) for entry in call("list", project=project)["entries"]]


@pytest.mark.parametrize(
    "start", ["remember: ", "  Remember:\n", "REMEMBER :", "<hook_context>x</hook_context>\nremember: "]
)
def test_remember_saves_the_rest_as_it_stands(call, hook, project, start):
    text = "use `make migrate`,\nnever alembic"
    for _ in range(2):
        assert "is saved as" in hook("user-prompt-submit", prompt=start + text, session=str(_))
    assert contents(call, project) == [(text, "human")]


def test_nothing_else_is_saved(call, hook, project):
    for prompt in ("remember:", "remember when it broke?", "I remember: it broke", "remember: <private>x</private>"):
        assert "is saved" not in hook("user-prompt-submit", prompt=prompt)
    hook("user-prompt-submit", prompt="remember: an agent's words", subagent="a1")
    assert "memory_save" in hook("user-prompt-submit", prompt="From now on, use pnpm.")
    assert contents(call, project) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Always run the linter before committing",
        "looks good, but never push to main.",
        "Never pass secrets on the command line",
        "we don’t use mocks here",
        "In this repo we squash. Go ahead",
        "whenever you touch a.py, update the docs",
    ],
)
def test_standing_instructions(prompt):
    assert looks_standing(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "never mind, go on",
        "the test always fails on CI",
        "tried it, never worked",
        "should we always retry?",
        "no, actually use the other one",
        "always skip it for now",
        'the log says "from now on, retrying"',
        "Implement this plan: " + "step, " * 120 + "never block.",
    ],
)
def test_ordinary_prompts(prompt):
    assert not looks_standing(prompt)
