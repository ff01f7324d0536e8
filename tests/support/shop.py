"""A small Java class with real logic, and scoring the last commit."""

import faultcast

ACCOUNT = "src/main/java/shop/Account.java"
SOURCE = """\
package shop;

import java.util.Date;

public class Account {
    @JsonProperty("userId")
    private String userId;
    private Date opened;

    @Transactional
    @PreAuthorize("hasRole('OWNER')")
    public void withdraw(Money amount) {
        if (amount == null) {
            throw new IllegalArgumentException("amount");
        }
        lock.lock();
        checkFunds(amount);
        ledger.debit(amount);
        lock.unlock();
    }

    int limit(int a, int b) {
        int max = Math.max(a, b);
        return max;
    }

    String header() {
        return "name\tamount" + """
SOURCE += '''"""
            account:
              owner: me
            """;
    }
}
'''


def risky(name, branches=60):
    body = "".join(
        f"        if (items[at + {n}] != null && at < size - {n}) {{\n"
        f"            total += items[at + {n}].price() * rates.get({n});\n"
        f"            at = advance{n}(at, total);\n        }}\n"
        for n in range(branches)
    )
    return f"package shop;\n\nclass {name} {{\n    void run(int at) {{\n{body}    }}\n}}\n"


def score_last(repo, **options):
    return faultcast.score(repo.path, base="HEAD~1", head="HEAD", **options)


def score_edit(repo, old, new):
    assert old in SOURCE
    repo.commit("Start", {ACCOUNT: SOURCE})
    repo.commit("Change the account", {ACCOUNT: SOURCE.replace(old, new)})
    return score_last(repo)
