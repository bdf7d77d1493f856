import random

import pytest

from benchmarks.redaction import leaks
from surefoot.prose.secrets import redact, redact_url
from surefoot.prose.urls import canonical

# Tokens are put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Zk2Lm9Xw4Rt8Vb1Nc6Hs3Jd5Fg0PyAe7Uo2Ki9"
KEY_LINES = [RANDOM + "+/" + RANDOM[:22], RANDOM[::-1] + RANDOM[:24], "Zk2w=="]
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("template", "secret", "category"),
    [
        ("id {} here", "AKIA" + RANDOM[:16].upper(), "aws-key"),
        ("token = '{}'", "ghp_" + RANDOM, "github-token"),
        ("use {}.", "github_pat_" + RANDOM, "github-token"),
        ("{}", "glpat-" + RANDOM, "gitlab-token"),
        ("{}", "xoxb-1234-" + RANDOM, "slack-token"),
        ("{}", "AIza" + RANDOM[:35], "google-key"),
        ("{}", "sk_live_" + RANDOM, "stripe-key"),
        ("密钥{}", "sk-ant-api03-" + RANDOM, "api-key"),
        ("Client('{}')", "sk-" + RANDOM, "api-key"),
        ("jwt {} end", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}", "jwt"),
        ("aws_secret_access_key = {}", RANDOM, "secret"),
        ('password = "{}"  # prod', "hunter2", "password"),
        ('password: str = "{}"', "correct horse battery", "password"),
        ('{{"dbPassword": "{}", "port": 5}}', "swordfish", "password"),
        ('config["api_key"] = "{}"', RANDOM, "secret"),
        ("'secret' => '{}',", "s3cr3t!", "secret"),
        ("SECRET_KEY = '{}'", "x$9(k@2-=!a%b#c", "secret"),
        ('password = "{}"', "$up3r$ecret!", "password"),
        ("DB_PASSWORD={}\nPORT=5", "swordfish", "password"),
        ("DB_PASSWORD={}", "p@ss;w0rd&more", "password"),
        ("DB_PASSWORD={}", "!a(b.c", "password"),
        ("MAIL_PASSWORD_STAGING={}", "Winter.Snow", "password"),
        ("POSTGRES_PASSWORD: {}", "postgres", "password"),
        ('PASSWORD="{}"', "my secret password", "password"),
        ("PASSWORD={}", "my pass phrase", "password"),
        ("user=bob password={} host=db", "tigerlily", "password"),
        ('get(url, auth=("bob", "{}"))', "tigerlily", "password"),
        ("db:5432:app:bob:{}", "tigerlily", "password"),
        ("token: {}", "qzkvmxwrtbnchsjdfgpyaeuo", "token"),
        ("postgres://app:{}@db/x", "39/JO2y", "password"),
        ("MAPS_KEY={}", RANDOM, "secret"),
        ("[db]\npassword = {}\n", "tigerlily", "password"),
        ("  password: {}  # prod", "purple monkey dishwasher", "password"),
        ("  password: |\n    {}\n", "tigerlily", "password"),
        ("- name: DB_PASSWORD\n  value: {}", "tigerlily", "password"),
        ('<add key="ApiKey" value="{}"/>', "tigerlily", "secret"),
        ('os.getenv("DB_PASS", "{}")', "tigerlily", "password"),
        ('process.env.JWT_SECRET ?? "{}"', "tigerlily", "secret"),
        ("  - PASSWORD=${{DB_PASSWORD:-{}}}", "tigerlily", "password"),
        ('SECRET_KEY = (\n    "{}"\n)', "tigerlily", "secret"),
        ('if password == "{}":', "tigerlily", "password"),
        ("ENV ROOT_PASSWORD {}", "tigerlily", "password"),
        ("PGPASSWORD={} psql -h db", "tigerlily", "password"),
        ("run --password={} now", "tigerlily", "password"),
        ("run --password {} now", "hunter2", "password"),
        ("mysql -u root -p{} app", "tigerlily", "password"),
        ("machine a.example login bob password {}", "tigerlily", "password"),
        ("The admin password is {}.", "hunter22", "password"),
        ("| Password | {} |", "hunter22", "password"),
        ("**Password:** `{}`", "tigerlily", "password"),
        ("amqp://bob:{}@mq.example/", "a/b#c?d", "password"),
        ("see https://x.example/a?PHPSESSID={}&p=2", "0a1b2c3d", "token"),
        ("export API_TOKEN={}", RANDOM, "token"),
        ("db:\n  password: {}\n", "swordfish", "password"),
        ("Server=db;Pwd={};Port=5", "swordfish", "password"),
        ("postgres://app:{}@db.example/x", "p@ss", "password"),
        ("redis://:{}@cache:6379", "hunter2", "password"),
        ("https://{}@git.example/x", RANDOM, "token"),
        ("Authorization: Basic {}", "dXNlcjpodW50ZXIy", "token"),
        ('{{"Authorization": "Bearer {}"}}', RANDOM, "token"),
        ("X-Api-Key: {}", RANDOM, "secret"),
        ("Cookie: {}", f"sid={RANDOM}; a=b", "token"),
        ("curl -u admin:{} https://x.example", "hunter2", "password"),
        ("CREATE USER a PASSWORD '{}';", "hunter2", "password"),
        ("<password>{}</password>", "hunter2", "password"),
        ("https://hooks.slack.com/services/{}", f"T01/B02/{RANDOM}", "webhook"),
    ],
)
def test_only_the_secret_goes(template, secret, category):
    redacted = redact(template.format(secret))
    assert redacted.text == template.format(f"[REDACTED:{category}]")
    assert redacted.categories == (category,)
    assert redact(redacted.text).text == redacted.text


@pytest.mark.parametrize(
    "text",
    [
        "\n".join([BEGIN, *KEY_LINES, END]),
        "\n".join([BEGIN, "Proc-Type: 4,ENCRYPTED", "", *KEY_LINES, END]),
        "\n    ".join([BEGIN, *KEY_LINES, END]),
        "\\n".join([BEGIN, *KEY_LINES, END]),
        '\\n" +\n"'.join([BEGIN, *KEY_LINES, END]),
        "\n".join([BEGIN, *KEY_LINES[:2]]),
        "\n".join([*KEY_LINES, END]),
    ],
)
def test_a_private_key_goes_line_for_line_even_when_cut_short(text):
    redacted = redact(f"Key:\n{text}\nThe next paragraph.")
    assert redacted.categories == ("private-key",)
    assert not any(line[-6:] in redacted.text for line in KEY_LINES)
    assert redacted.text.count("\n") == text.count("\n") + 2
    assert redacted.text.endswith("\nThe next paragraph.")
    assert redact(redacted.text).text == redacted.text


@pytest.mark.parametrize(
    "text",
    [
        'password = os.environ["DB_PASSWORD"]',
        "password = getpass()",
        "self.password = password",
        "connect(user=user, password=secret_value)",
        "def login(password: str, token: Token | None = None):",
        "    password: SecretStr",
        "if password == other:",
        "if password==other:",
        "--- PASS: TestLogin",
        "    private_key: Ed25519PrivateKey",
        "def f(given):\n    password = given\n",
        "    password=settings.DB_PASSWORD,",
        "SECRET_KEY = env('SECRET_KEY')",
        "const token = await getToken();",
        "  password: string;",
        "    password: The password to log in with.",
        'PASSWORD_FILE = "/run/secrets/db"',
        'sort_key = "created_at"',
        'STORAGE_KEY = "app-settings-v2"',
        'headers = f"token={token}"',
        'fields = ("password", "username")',
        "The password is hashed with SHA-256.",
        "| password | string |",
        'password = ""',
        "password: ${DB_PASSWORD}",
        "PASSWORD=$DB_PASS",
        "token: ${{ secrets.TOKEN }}",
        'api_key = "<your key>"',
        'api_key = "YOUR_API_KEY"',
        'input("Password: ") or fail("no")',
        '"password": "Enter your password"',
        'token = "identifier"',
        "token = tokens[0]",
        "max_tokens = 4096",
        "PASSWORD_MIN_LENGTH = 12",
        "bypass = 'always1'",
        "credentials: 'same-origin'",
        "The password: choose a long one.",
        "postgres://user:password@host/db",
        "https://example.org:8080/a@b",
        "Bearer authentication is common",
        "task-management-and-scheduling-for-teams",
        "commit 9038fb7c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f6a",
        f'if line == "{BEGIN}": start()',
    ],
)
def test_ordinary_code_and_prose_are_left_alone(text):
    assert redact(text).text == text
    assert redact(text).categories == ()


def test_a_connection_string_keeps_its_closing_mark_and_a_placeholder():
    line = "  CONNECTION 'host=old user=mover password={}';"
    assert redact(line.format("Zq7!kd93x")).text == line.format("[REDACTED:password]")
    assert redact(line.format("change-me")).text == line.format("change-me")


def test_redaction_is_idempotent_and_keeps_lines_on_any_text():
    chance = random.Random(3)
    pieces = ["password", "token", "=", ": ", '"', "'", " ", "\n", "://", "@", ":", RANDOM, "ghp_", BEGIN, END, "a1b2"]
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        once = redact(text).text
        assert once.count("\n") == text.count("\n")
        assert redact(once).text == once, text


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://a:hunter2@x.example/p", "https://a:[REDACTED:password]@x.example/p"),
        ("https://x.example/?q=1&access_token=abc&p=2", "https://x.example/?q=1&access_token=[REDACTED:token]&p=2"),
        ("https://x.example/f?X-Amz-Signature=ab12", "https://x.example/f?X-Amz-Signature=[REDACTED:token]"),
        (f"https://x.example/?key={RANDOM}#top", "https://x.example/?key=[REDACTED:token]#top"),
        ("https://x.example/a;jsessionid=0A1B.n2?p=2&PHPSESSID=ab12#top", "https://x.example/a?p=2#top"),
        ("https://x.example/s/f.pdf?rlkey=abc123&dl=0", "https://x.example/s/f.pdf?dl=0"),
        (f"https://x.example/back?code={RANDOM[:20]}&state={RANDOM[9:]}", "https://x.example/back"),
        ("https://x.example/?code=404&state=open&sessionId=311&sid=7", None),
        ("https://x.example/?key=price&author=ann&session=2024", None),
        ("https://x.example/reset-password?step=2#:~:text=token", None),
    ],
)
def test_redact_url(url, expected):
    assert redact_url(url) == (expected or url)
    assert redact_url(redact_url(url)) == redact_url(url)


def test_a_page_has_one_address_whoever_visits_it():
    assert canonical(f"https://x.example/a;jsessionid=1F?sid={RANDOM}&p=2") == "https://x.example/a?p=2"


def test_random_values_under_plain_names_are_all_taken():
    assert [line for line in leaks(seed=7, each=40) if "PASS" in line or "ecret" in line] == []
