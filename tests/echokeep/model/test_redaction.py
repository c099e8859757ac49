import pytest
from hypothesis import given
from hypothesis import strategies as st

from echokeep.model.private import strip_private
from echokeep.model.redaction import redact
from tests.support.redaction_cases import HARMLESS, SECRETS, filled, leaks

CODE = [
    "connect(password=db_password)",
    "use crate::token::TokenKind;",
    "const token = response.data.token;",
    "pad_token = tokenizer.eos_token",
    "password: SecretStr",
    "credentials: 'same-origin'",
    "first_pass = results",
    "PWD=/home/me/project",
    "GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json",
    "originSessionId: «uuid»",
    "gpg --recv-keys «hex:40»",
    'render_pass = "shadow"',
    "new_password=password2",
    "password: hashed using bcrypt",
    "The password is base64-encoded.",
    "API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
    "Such a file starts with -----BEGIN RSA " + "PRIVATE KEY----- as a rule.",
    "docker://node:20@sha256:«hex:64»",
    'methods = ["md5", "password", "scram-sha-256"]',
    "password: 'required|min:8|confirmed'",
    "golang.org/x/oauth2 v0.23.0 h1:«b64:43»=",
    'crypt_scheme = "PBKDF2WithHmacSHA256"',
    "secret: !vault |",
    "sudo passwd deploy2",
    "image: acme/admin:build1234",
    "Login works on iOS17 / Android14.",
    "docker run -u 1000 -p 8080:80 app",
    "| user | password |\n|---|---|\n| admin | see the vault |",
    "The token belongs to client_id: «alnum:32»",
    "The public key is «b64:43»=",
    "The key fails for cus_«alnum:24» only.",
    "Fixed the login in «hex:40».",
]
# All of a secret goes, and nothing else: it is what stands between the marks.
EXACT = [
    'DB_PASSWORD="⟦p4ss[«alnum»]⟧"',
    "DB_PASSWORD=⟦Xk9(«alnum»⟧",
    "DB_PASSWORD='⟦$«alnum»⟧'",
    "DB_PASSWORD_PROD=⟦«alnum»⟧",
    "API_KEY_2=⟦«alnum»⟧",
    "AZURE_OPENAI_KEY=⟦«hex:32»⟧",
    "APP_KEY=base64:⟦«b64:43»=⟧",
    "PASS=⟦«alnum»⟧",
    "ENV DB_PASSWORD ⟦«alnum»⟧",
    "_auth=⟦«b64:24»⟧",
    'API_KEY: str = "⟦«alnum»⟧"',
    'os.environ["API_KEY"] = "⟦«alnum»⟧"',
    'password             = "⟦«alnum»⟧"',
    "postgres://app:⟦Ab3/«alnum»⟧@db",
    '{\\"password\\": \\"⟦«alnum»⟧\\"}',
    "<password>⟦«alnum»⟧</password>",
    "curl -u admin:⟦«alnum»⟧",
    "mysql --password ⟦«alnum»⟧",
    "WITH PASSWORD '⟦«alnum»⟧'",
    "Authorization: Token ⟦«alnum»⟧",
    "password: ⟦«alnum»⟧  # rotate it",
    "password: ⟦swordfish⟧ # rotate it",
    "db:\n  password: ⟦«phrase»⟧\n  port: 5432",
    "api_key: |\n  ⟦«alnum:40»\n  «alnum:40»⟧\nport: 5432",
    "password:\n  ⟦«alnum»⟧\nport: 5432",
    "- name: DB_PASSWORD\n  value: ⟦«alnum»⟧\n- name: PORT",
    'DB_PASSWORD="⟦<«alnum»⟧"',
    'password: str = Field(default="⟦«alnum:32»⟧")',
    "<password><![CDATA[⟦«alnum:32»⟧]]></password>",
    "smtp://ana@example.com:⟦«alnum»⟧@mail.example.com",
    "GH_PAT=⟦«alnum:40»⟧",
    "İİİ connect(token=⟦«alnum»⟧, retries=3)",
    "token=⟦«url:900»⟧&page=2",
    "MYSQL_ROOT_PASSWORD: ⟦Maple_«human»⟧",
    "password: &db ⟦«alnum»⟧",
    'password = SecretStr("⟦«human»⟧")',
    "ENV['SIGNING_SECRET'] ||= '⟦«hex:32»⟧'",
    'SECRET_KEY = os.getenv("SECRET_KEY", "⟦«alnum:24»#«alnum:8»⟧")',
    '{"ParameterKey": "DBPassword", "ParameterValue": "⟦«human»⟧"}',
    "cy.get('[name=password]').type('⟦«human»⟧')",
    "Password (staging): ⟦«human»⟧",
    "The password was reset to ⟦«human»⟧.",
    "Use ⟦«human»⟧ as the admin password.",
    "API key (prod): ⟦«hex:32»⟧",
    "Your new token:\n\n```\n⟦«alnum:40»⟧\n```",
    "Here is the token you asked for: ⟦«alnum:40»⟧",
    "jwt.sign(payload, '⟦«alnum:40»⟧')",
    "Sign in as qa / ⟦«human»⟧ on staging.",
    "new PDO($dsn, 'root', '⟦«human»⟧');",
    "ipmitool -U ops -P ⟦«human»⟧ power status",
    "echo '⟦«human»⟧' | sudo -S true",
    "wandb login ⟦«hex:40»⟧",
    "db:5432:app:app:⟦«human»⟧",
    "| user | password | note |\n|---|---|---|\n| qa | `⟦«human»⟧` | staging |",
    "user,password\nqa,⟦«human»⟧",
    "https://example.com/api/run?code=⟦1«url:53»==⟧",
    "⟦«alnum:26».«alnum:6».«url:38»⟧",
]


@pytest.mark.parametrize("case", CODE)
def test_code_is_left_alone(case):
    text, _ = filled(case)
    assert redact(text) == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("case", EXACT)
def test_the_secret_goes_and_the_rest_stays(case, line_end):
    for seed in range(20):
        marked = filled(f"{case}\n".replace("\n", line_end), seed)[0]
        hidden = marked[: marked.index("⟦")] + "[REDACTED]" + marked[marked.index("⟧") + 1 :]
        assert redact(marked.replace("⟦", "").replace("⟧", "")) == hidden
        assert redact(hidden) == hidden


def test_at_most_one_in_twenty_is_wrong_on_each_side():
    secrets = [filled(case, seed) for case in SECRETS for seed in range(10)]
    leaked = [text for text, values in secrets if leaks(redact(text), values)]
    altered = [text for text, _ in map(filled, HARMLESS) if redact(text) != text]
    assert len(leaked) * 20 <= len(secrets), leaked
    assert len(altered) * 20 <= len(HARMLESS), altered


@given(st.lists(st.sampled_from([*"=:\"'`\\ \n|>(<@-", "password", "token", "://", "curl -u ", "Zq7Kx2Vb9Lm4"])))
def test_any_text_can_be_redacted(pieces):
    text = "".join(pieces)
    assert (redacted := redact(text)) == text or "[REDACTED]" in redacted


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("Wrap it in `<private>` to hide it.", None),
        ("`<private>` and `</private>` are the tags.", None),
        ("Use `<private>`: <private>hidden</private> like so.", "Use `<private>`:  like so."),
        ("Run `a`<private>`b`</private> now.", "Run `a` now."),
        ("Run `<private>hidden</private>` now.", "Run `` now."),
    ],
)
def test_a_tag_in_backticks_is_only_spoken_of(text, public):
    assert strip_private(text) == (public or text)
