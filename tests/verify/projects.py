"""One small change, written for each kind of project.

It turns `<` into `<=` in `fits`, which a test pins, and `>` into `>=` in `fee`, which none does.
"""

import hashlib
import json
import os
import sys

PYTHON = """\
def fits(count, limit):
    return count < limit


def fee(total):
    if total > 100:
        return 0
    return 5
"""
PYTHON_TEST = """\
from shop.rules import fee, fits


def test_rules():
    assert fits(3, 3)
    assert fee(20) == 5
"""
# It starts quicker than pytest.
PYTHON_SCRIPT = PYTHON_TEST + "\n\ntest_rules()\n"
RUN_SCRIPT = [sys.executable, "-S", "check_test.py"]

TYPESCRIPT = {
    ".gitignore": "node_modules\n",
    "package.json": '{"type": "module"}',
    "src/rules.ts": """\
export function fits(count: number, limit: number): boolean {
  return count < limit;
}

export function fee(total: number): number {
  if (total > 100) {
    return 0;
  }
  return 5;
}
""",
    "test/rules.test.ts": """\
import { expect, test } from "vitest";
import { fee, fits } from "../src/rules";

test("rules", () => {
  expect(fits(3, 3)).toBe(true);
  expect(fee(20)).toBe(5);
});
""",
}
GO = {
    "go.mod": "module example.com/shop\n\ngo 1.18\n",
    "rules/rules.go": """\
package rules

func Fits(count, limit int) bool {
	return count < limit
}

func Fee(total int) int {
	if total > 100 {
		return 0
	}
	return 5
}
""",
    "rules/rules_test.go": """\
package rules

import "testing"

func TestRules(t *testing.T) {
	if !Fits(3, 3) || Fee(20) != 5 {
		t.Fail()
	}
}
""",
}
RUST = {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": """\
pub fn fits(count: u32, limit: u32) -> bool {
    count < limit
}

pub fn fee(total: u32) -> u32 {
    if total > 100 {
        return 0;
    }
    5
}

#[cfg(test)]
mod tests {
    #[test]
    fn rules() {
        assert!(super::fits(3, 3) && super::fee(20) == 5);
    }
}
""",
}
JAVA = {
    ".gitignore": "out\n",
    "src/main/java/shop/Rules.java": """\
package shop;

public class Rules {
    static boolean fits(int count, int limit) {
        return count < limit;
    }

    static int fee(int total) {
        if (total > 100) {
            return 0;
        }
        return 5;
    }
}
""",
    "src/test/java/shop/RulesTest.java": """\
package shop;

public class RulesTest {
    @org.junit.Test
    public void rules() {
        org.junit.Assert.assertTrue(Rules.fits(3, 3) && Rules.fee(20) == 5);
    }
}
""",
}
C = {
    ".gitignore": "build\n*.o\ncheck\n",
    "src/rules.c": """\
int fits(int count, int limit) {
    return count < limit;
}

int fee(int total) {
    if (total > 100) {
        return 0;
    }
    return 5;
}
""",
    "tests/check.c": """\
int fits(int, int);
int fee(int);
int main(void) { return !(fits(3, 3) && fee(20) == 5); }
""",
    "Makefile": "test: check\n\t./check\ncheck: tests/check.o src/rules.o\n\t$(CC) -o $@ $^\n",
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.16)
project(shop C)
enable_testing()
add_executable(check tests/check.c src/rules.c)
add_test(check check)
""",
}


def with_both_edits(text):
    return text.replace("count < limit", "count <= limit").replace("total > 100", "total >= 100")


def commit_change(repo, files, changed=None):
    """Commits the files on main, and then their change on a branch."""
    repo.commit("Open the shop", files)
    repo.git("checkout", "-q", "-b", "topic")
    changed = changed or {path: with_both_edits(text) for path, text in files.items()}
    return repo.commit("Include the limits", changed)


def python_change(repo, test=PYTHON_SCRIPT, before=PYTHON, after=None):
    files = {"shop/__init__.py": "", "shop/rules.py": before, "check_test.py": test}
    return commit_change(repo, files, after and {"shop/rules.py": after})


def checks_of(output):
    report = json.loads(output)
    return [*report["checks"], *report["other_checks"]]


def answers(output):
    """For each check's function, the answer or the reason why there is none."""
    return {
        check["function"].lower(): check["tested"] or (check["trial"] or {}).get("unknown")
        for check in checks_of(output)
        if check["function"]
    }


def snapshot(folder):
    """The time and content of every file. Git may renew the time of an object that it borrows."""
    return {
        path: (
            ".git/objects" in parent or path.lstat().st_mtime_ns,
            path.is_symlink() or hashlib.md5(path.read_bytes()).digest(),
        )
        for parent, _, names in os.walk(folder)
        for path in (folder / parent / name for name in names)
    }
