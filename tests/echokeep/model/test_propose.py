import pytest

from echokeep.model.entries import Draft
from echokeep.model.propose import propose
from echokeep.model.redaction import redact
from tests.support.sandbox import echoes, entry, write

# Put together here, so that no scanner takes this file for a leak.
NOISE = "Zq7Kx2Vb9Lm4Rt8Wy3Nc6Hd1Jf5Gs0PaUe7Io2Ab"
TOKENS = [
    "AKIA" + NOISE[:16].upper(),
    "AIza" + NOISE[:35],
    "ghp_" + NOISE[:36],
    "github_pat_" + NOISE,
    "glpat-" + NOISE[:20],
    "xoxb-" + "1234567890-" + NOISE[:24],
    "sk-" + NOISE,
    "sk-ant-api03-" + NOISE,
    "sk-proj-" + NOISE,
    "sk_live_" + NOISE[:24],
    "hf_" + NOISE[:34],
    "npm_" + NOISE[:36],
    "123456789:AA" + NOISE[:33],
    f"eyJ{NOISE[:17]}.eyJ{NOISE}.{NOISE}",
    f"-----BEGIN RSA PRIVATE KEY-----\n{NOISE}\n{NOISE}=\n-----END RSA PRIVATE KEY-----",
    f"-----BEGIN OPENSSH PRIVATE KEY-----\n{NOISE}\n{NOISE}",
]


@pytest.mark.parametrize("token", TOKENS)
def test_tokens_are_redacted(token):
    assert redact(f"use {token}, then go") == "use [REDACTED], then go"


@pytest.mark.parametrize(
    "shape",
    [
        "postgres://app:{}@db.example/app",
        "redis://:{}@cache.example",
        "password = {}",
        "DB_PASSWORD={} next",
        "api_key: {}",
        '"clientSecret": "{}",',
        "AWS_SECRET_ACCESS_KEY='{}'",
        "**Token**: `{}`",
        "Authorization: Bearer {}",
        "AccountKey={}",
        "https://hooks.slack.com/services/{}",
    ],
)
def test_secrets_are_known_by_their_place(shape):
    assert redact(shape.format(NOISE[:20])) == shape.format("[REDACTED]")


def test_a_plain_word_is_a_password_at_the_end_of_a_line():
    assert redact("password: swordfish\n") == "password: [REDACTED]\n"


@pytest.mark.parametrize(
    "text",
    [
        "fixed in 93ce2417ec0f5a1b2c3d4e5f60718293a4b5c6d7",
        "request 123e4567-e89b-12d3-a456-426614174000",
        "max_tokens = 4096000000",
        "token = get_token()",
        "password = $DB_PASSWORD",
        "api_key = os.environ['KEY']",
        "The secret: measure before tuning.",
        "password: required for every account",
        "the task-specific-configuration-loader and risk-assessment-for-everything",
        "https://example.com:8443/path@v2 and git@example.com:a/b.git",
        "if token == expected_value",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_redaction_comes_before_truncation():
    proposal = propose(Draft("Title", "x" * 240 + " " + TOKENS[2] + " y" * 50), entry_bytes=256)
    assert "ghp_" not in proposal.draft.content
    assert proposal.draft.tags == ("redacted", "redacted:secret", "truncated")


@pytest.mark.parametrize("hidden", [TOKENS[2], f"<private>{NOISE[:36]}</private>"])
def test_nothing_planted_in_any_field_is_stored_or_logged(sandbox, call, project, hidden):
    fields = dict.fromkeys(
        ("source", "category", "domain", "tags", "evidence", "supersedes", "confidence", "date"), hidden
    )
    del fields["date"]
    write(echoes(project), entry(f"Leaky {hidden}", f"**Date**: {hidden}\n\nvisible {hidden}", **fields))
    assert len(call("search", project=project, query="visible")["results"]) == 1
    assert call("search", project=project, query=NOISE[:36])["results"] == []
    call("doctor")
    assert NOISE[:12].lower().encode() not in sandbox.stored_bytes().lower()


@pytest.mark.parametrize(
    "marked",
    [
        entry("Contact", "Call <private>quokkazebra at home</private> first."),
        entry("Contact", "Call <private>quokkazebra at home first."),
        f"<private>\n{entry('Contact', 'Call quokkazebra at home first.')}</private>\n",
    ],
)
def test_text_that_is_newly_private_is_erased(sandbox, call, project, marked):
    public = entry("Other") + entry("Contact", "Call quokkazebra at home first.")
    write(echoes(project), public)
    [before] = call("search", project=project, query="quokkazebra")["results"]
    call("backup")
    write(echoes(project), entry("Other") + marked)
    assert call("search", project=project, query="quokkazebra")["results"] == []
    assert b"quokkazebra" not in sandbox.stored_bytes()
    write(echoes(project), public)
    assert call("search", project=project, query="quokkazebra")["results"][0]["id"] == before["id"]
