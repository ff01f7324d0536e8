"""A short history in three languages, with one defect, its fix and two releases."""

from types import SimpleNamespace

from tests.support.repo import RepoBuilder

SHELF, STORE = "src/main/java/shop/Shelf.java", "src/main/java/shop/Store.java"
SHELF_TEST, PRICES, CART = "src/test/java/shop/ShelfTest.java", "pricing/prices.py", "web/cart.ts"


def shelf(limit="<", label="shelf"):
    """`take` has lines 6 to 12, and `label` 14 to 16."""
    return f"""package shop;

class Shelf {{
    private int count;

    boolean take(int limit) {{
        if (count {limit} limit) {{
            count++;
            return true;
        }}
        return false;
    }}

    String label() {{
        return "{label}";
    }}
}}
"""


def store(size):
    return (
        f"package shop;\n\nclass Store {{\n    int size() {{\n        return {size};\n    }}\n}}\n"
    )


def prices(guard=True):
    check = "    if not items:\n        return 0\n" * guard
    return f"def mean(items):\n{check}    return sum(items) / len(items)"


def shelf_test(limit):
    body = f"    @Test void takes() {{ assert new Shelf().take({limit}); }}\n"
    return f"package shop;\n\nclass ShelfTest {{\n{body}}}\n"


def commit_fixes_of_issues(repo):
    """Enough messages with Jira's keys to earn the advice to set a tracker."""
    for number in range(1, 4):
        repo.commit(f"SHOP-{number} Fix the size", {STORE: store(number)})


def build_shop(folder):
    repo = RepoBuilder(folder)
    first = {
        SHELF: shelf("!="),
        STORE: store(1),
        SHELF_TEST: shelf_test(1),
        PRICES: prices(),
        "pricing/util.py": "RATE = 2\n",
        "web/util.py": "PORT = 80\n",
        CART: "export function total(a: number, b: number) {\n  return a + b;\n}\n",
        "README.md": "A shop.\n",
    }
    repo.commit("Start the shop", first)
    cause = repo.commit("Fill to the limit", {SHELF: shelf("<="), STORE: store(2)}, days=30)
    repo.git("tag", "v1.0")
    fixed = {SHELF: shelf(), STORE: store(3), SHELF_TEST: shelf_test(2)}
    fix = repo.commit("Fix an overflow of the shelf", fixed, days=30)
    repo.commit("Rename the shelf", {SHELF: shelf(label="rack"), STORE: store(4)}, days=30)
    repo.git("tag", "v1.1-rc1")
    last = repo.commit("Shorten the mean", {PRICES: prices(guard=False)}, days=30)
    repo.git("tag", "--annotate", "--message=Release", "v1.1")
    return SimpleNamespace(repo=repo, path=folder, cause=cause, fix=fix, last=last)


def python_shop(limit="<", fee=5):
    """A Python project whose test notices `fee` and not `limit`. The test fails on any token."""
    return {
        "shop.py": f"def fits(count, limit):\n    return count {limit} limit\n\n\n"
        f"def total(price):\n    return price + {fee}\n",
        "test_shop.py": "import os\nimport unittest\n\nimport shop\n\n\n"
        "class Shop(unittest.TestCase):\n    def test_all(self):\n"
        f"        assert shop.fits(1, 3) and shop.total(1) == {1 + fee}\n"
        "        if 'FAULTCAST_COPY' in os.environ:\n"
        "            assert not [name for name in os.environ if 'TOKEN' in name]\n",
    }
