"""No output of any command repeats a secret from the code or from a commit's subject."""

import asyncio
import json
import sys

import pytest
from mcp import Client

from faultcast.bot.agents.server import build_server
from tests.support.repo import RepoBuilder

# Every secret holds this, so that a part of one is found too.
TELLTALE = "Zebra"
TOKEN = "sk_" + "live_" + f"{TELLTALE}4{TELLTALE}"
LONG = "first_" + "very_long_name_" * 3
# § stands for a password and ¶ for a token. The last change takes out each line that ends with ~.
FILES = {
    "door.py": f"""
PASSWORD = "§"
SETTINGS = {{
    "user": "ann",
    "password": "§",
    "other": "¶",~
}}
SECRET = (
    "§-start"
    "§-end"
)

@login(password="§")
def enter(token, password="§"):
    if token == "¶":~
        return None~
    connect({LONG}, 1, "postgres://ann:§@db/shop")~
    connect({LONG}, {LONG}, password="§")
    match password:
        case "§":
            return 1
    return token

def get_password():
    return "§"
""",
    "Door.java": """
class Door {
    static final String API_KEY = "§";
    @Source(user = "ann", password = "§")
    boolean enter(String password) {
        if ("§".equals(password)) return true;~
        source.setPassword("§");
        open(DriverManager.getConnection(url, "ann", "§"));
        switch (password) {
            case "§": return true;
        }
        return check("¶");
    }
}
""",
    "Door.kt": 'fun enter(key: String) {\n    val secret: String = "§"\n    open(secret, "¶")\n'
    '    when (password) {\n        "§" -> open()\n    }\n}\nfun apiKey() = "§"\n',
    "door.ts": """
export const client = { user: 'ann', apiKey: '§' }
export const routes = { '¶'() { return 1 + size('¶') } }
export function enter(password: string) {
  if (password !== `§`) throw new Error('no')~
  return fetch(url, { headers: { Authorization: 'Bearer §' } })
}
""",
    "door.go": "package door\n\nconst dbPassword = `§`\n\nfunc enter() {\n"
    '\tsecret := []byte("§")\n\tsign(secret)\n\tr.SetBasicAuth("ann", "§")\n}\n',
    "Door.cs": 'class Door {\n  public string Password { get; set; } = "§";\n'
    '  void Enter() {\n    Open("Server=db;Password=§;");\n  }\n}\n',
    "door.c": '#define PASSWORD "§"\nint enter(char *password) {\n'
    '  if (strcmp(password, "§")) return 0;~\n  return 1;\n}\n',
    "door.cpp": 'void enter() {\n  std::string password{"§"};\n  open(password);\n}\n',
    "door.rs": 'const SECRET: &str = "§";\nfn enter() {\n'
    '    let password = String::from("§");\n    open(password);\n'
    '    match password {\n        "§" => open(),\n        _ => {}\n    }\n}\n'
    'fn api_key() -> Key {\n    "§"\n}\n',
    "broken.py": 'def broken(:\n    password = "§" +\n',
    "key.py": 'KEY = """-----BEGIN PRIVATE ' + f'KEY-----\n{"MIIE" * 16}\n§=\n-----END"""\n',
}


def version(letter, is_last=False):
    def fill(text):
        lines = [line for line in text.split("\n") if not (is_last and line.endswith("~"))]
        text = "\n".join(line.removesuffix("~") for line in lines)
        return text.replace("§", f"{TELLTALE}{letter}").replace("¶", TOKEN + letter)

    return {path: fill(text) for path, text in FILES.items()}


@pytest.fixture(scope="module")
def door(tmp_path_factory):
    repo = RepoBuilder(tmp_path_factory.mktemp("door"))
    repo.commit("Start", version("a"))
    repo.git("tag", "v1")
    repo.commit(f"Fix a crash when {TOKEN} is used with password={TELLTALE}", version("b"))
    repo.commit(f"Stop using https://ann:{TELLTALE}@example.com", version("c", is_last=True))
    return repo


def test_no_command_repeats_a_secret(door, faultcast, monkeypatch, tmp_path, caplog):
    monkeypatch.chdir(door.path)
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    (bare := tmp_path / "evidence").write_text(f"{TELLTALE} {TELLTALE}b {TELLTALE}c {TOKEN}c")
    commands = [
        *(f"score --base=HEAD~1 --format={form}" for form in ("text", "markdown", "json", "sarif")),
        "score --base=v1 --each",
        "hook",
        *(f"forecast --since=v1 --format={form}" for form in ("markdown", "json", "html")),
        *(f"explain {place} --format=json" for place in ("door.py:15", "door.ts:3", "Door.java")),
        "explain door.py:15 --since=v1 --format=json",
        *(f"suspects --good=v1 --evidence={it} --format=json" for it in (bare, "door.ts")),
        f"mine --out={tmp_path / 'tables'}",
    ]
    outcomes = [faultcast(*command.split()) for command in commands]
    assert {outcome.code for outcome in outcomes} == {0}
    checks = [json.loads(outcomes[2].out)[key] for key in ("checks", "other_checks")]
    assert {check["path"] for listed in checks for check in listed} == set(FILES)

    failing = (sys.executable, "-c", "print(*open('Door.kt').readlines()[:3]); exit(1)")
    outcomes.append(faultcast("verify", "--base=HEAD~1", "--", *failing))
    outcomes.append(faultcast("score", f"--base={TOKEN}"))
    assert "***" in outcomes[-1].err and 'open(secret, "***")' in caplog.text
    texts = [outcome.out + outcome.err for outcome in outcomes] + [caplog.text]
    texts += [table.read_text() for table in (tmp_path / "tables").glob("*.csv")]
    assert [line for text in texts for line in text.splitlines() if TELLTALE in line] == []


def test_no_answer_to_an_agent_repeats_a_secret(door):
    calls = [
        ("score", {"base": "HEAD~1"}),
        ("explain", {"path": "door.py", "line": 15}),
        ("forecast", {"since": "v1"}),
        ("suspects", {"good": "v1", "evidence": f"door.ts:3 {TELLTALE}c"}),
        ("score", {"base": TOKEN}),
    ]

    async def talk():
        async with Client(build_server(door.path)) as client:
            return [(await client.call_tool(*call)).model_dump_json() for call in calls]

    answers = "".join(asyncio.run(talk()))
    assert "***" in answers
    assert TELLTALE not in answers
