import base64
import random
import string

import pytest

from faultcast.syntax.languages.secrets import masked

# In each case, § marks the place of the secret.
BY_NAME = [
    'password="§"',
    "if password == '§':",
    "if '§' != user.password:",
    'password: str = b"§"',
    'connect(host="db", db_password="§", port=1)',
    '{"password": "§", "user": "ann"}',
    'config["api_key"] = "§"',
    'os.environ.get("DB_PASSWORD", "§")',
    'if password in ("", "§"):',
    'PASSWORD = """§"""',
    'private static final String CLIENT_SECRET = "§";',
    'if ("§".equals(password)) {',
    'if (password.equals("§")) {',
    'source.setPassword("§");',
    'properties.put("password", "§");',
    'String getPassword() { return "§"; }',
    'val apiKey: String? = "§"',
    "const secret = process.env.JWT_SECRET || '§'",
    "const secret = given ?? '§'",
    "login({ password: `§` })",
    'password := []byte("§")',
    "var password string = `§`",
    'public string Password { get; set; } = @"§";',
    '"Server=db;User Id=sa;Password=§;"',
    '#define WIFI_PASS "§"',
    'char password[] = "§";',
    'if (strcmp(password, "§") == 0)',
    'if (strcmp("§", password) == 0)',
    'const API_KEY: &\'static str = r#"§"#;',
    'let secret = String::from("§");',
    '"{\\"password\\": \\"§\\"}"',
    '"postgres://ann:§@db/shop"',
    '"https://example.com/?user=ann&access_token=§&page=2"',
    '"Authorization: Bearer §"',
    'headers["X-Api-Key"] = "§"',
    "mysql --password=§ shop",
    "Set DB_PASSWORD=§ in staging",
    '`password = "§"` is gone.',
]
READABLE = [
    'if token == "if":',
    'token.type === "Punctuator"',
    'if key == "Content-Type":',
    'KEY = "pref_enable_http2_push"',
    f'SALT_CHARS = "{string.ascii_letters}{string.digits}"',
    'password = ""',
    'password = os.environ["DB_PASSWORD"]',
    'password = getenv("DB_PASSWORD")',
    "connect(user=user, password=password)",
    "password: Uint8Array",
    "token = sha256.New()",
    'fields = ["password", "email"]',
    'raise InvalidPassword("The password is too short")',
    'log("Password: " + hidden + "!")',
    'requireNonNull(password, "password")',
    'PASSWORD_PATTERN = r"^[A-Za-z0-9]{8,}$"',
    'f"postgres://{user}:{password}@db"',
    '"Bearer " + token',
    '"SELECT id FROM users WHERE password = ? AND token = $1"',
    '"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"',
    'text.startsWith("-----BEGIN PRIVATE KEY-----") && isValid',
    "testHttp2ConnectionWithBase64UrlAndSha256",
    "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
    "This reverts commit 68f97e2c41d09ab3577e10f2b6c8d94a1e5f7302.",
    "https://example.com:8080/a/b/commit/68f97e2c41d09ab3577e10f2b6c8d94a1e5f7302",
    "Fix the password reset for OAuth2 users (#1234)",
    "`password` became `secret`.",
    "git@example.com:shop/cart.git",
]


def random_text(chance, length, alphabet=string.ascii_letters + string.digits):
    return "".join(chance.choices(alphabet, k=length))


@pytest.mark.parametrize("secret", ["swordfish", "Tr0ub4dor!3"])
def test_a_value_is_masked_by_its_name_or_place(secret):
    for case in BY_NAME:
        if "Bearer" in case:
            secret = secret.replace("!", "")
        assert masked(case.replace("§", secret)) == case.replace("§", "***")


def test_a_vague_name_needs_a_value_that_looks_secret():
    assert masked('if token == "hunter2":') == 'if token == "***":'
    assert masked('key = "9f8e7d6c5b4a3f2e"') == 'key = "***"'
    assert masked("Change the password to hunter2") == "Change the password to ***"


@pytest.mark.parametrize("prefix", ["sk_live_", "ghp_", "glpat-", "xoxb-", "AKIA", "AIza"])
def test_a_token_is_masked_by_its_prefix(prefix):
    assert masked(f"Stop using {prefix}{'A' * 16} here") == "Stop using *** here"


def test_a_private_key_is_masked_to_its_last_line():
    body = base64.encodebytes(random.Random(1).randbytes(120)).decode()
    marks = [f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END")]
    assert masked(f"{marks[0]}\n{body}{marks[1]}") == f"{marks[0]}\n***{marks[1]}"


def test_nearly_all_random_keys_are_masked_without_a_name():
    chance = random.Random(1)
    keys = [random_text(chance, chance.randint(32, 64)) for _ in range(500)]
    assert sum(masked(f'connect("{key}")') == 'connect("***")' for key in keys) >= 490


def test_ordinary_text_stays_readable():
    assert [masked(text) for text in READABLE] == READABLE


def test_a_part_is_masked_by_the_statement_around_it():
    assert masked('"swordfish"', within='login(password="swordfish")') == '"***"'
    assert masked('"ann"', within='login("ann", password="swordfish")') == '"ann"'


def test_masking_twice_changes_nothing():
    chance = random.Random(1)
    for _ in range(300):
        text = " ".join(chance.sample(BY_NAME + READABLE, 3)).replace("§", random_text(chance, 12))
        assert masked(masked(text)) == masked(text)
