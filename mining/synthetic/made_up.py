"""Generates a Java history to try Faultcast on. Its defects are planted, so it proves nothing."""

import random
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, field

from faultcast.mining.support.times import DAY
from faultcast.mining.synthetic.importing import MadeUpCommit, import_history

_START = 1_500_000_000
_SPAN = 2400 * DAY
_SUBJECTS = ("Order", "Cart", "Price", "Stock", "Invoice", "Coupon")
_ROLES = ("Parser", "Store", "Rules", "View")


class _Class(Struct):
    name: str
    package: str
    helper: "_Class | None"
    tricky: float  # the chance that a new method has a loop, which may be off by one
    methods: list[str] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"src/main/java/madeup/{self.package}/{self.name}.java"

    def source(self) -> str:
        helper = self.helper or self
        return (
            f"package madeup.{self.package};\n\nimport madeup.{helper.package}.{helper.name};\n\n"
            f"/** Made up. */\npublic class {self.name} {{\n"
            f"    private {helper.name} helper;\n    private int total;\n"
            f"{''.join(self.methods)}}}\n"
        )


def build_history(folder: Path, changes: int = 400, files: int = 24, seed: int = 0) -> None:
    import_history(folder, _commits(changes, files, random.Random(seed)))


def _commits(changes: int, files: int, dice: random.Random) -> Iterator[MadeUpCommit]:
    classes: list[_Class] = []
    for number in range(files):
        group, role = divmod(number, len(_ROLES))
        subject = _SUBJECTS[group % len(_SUBJECTS)] + str(group // len(_SUBJECTS) or "")
        helper = dice.choice(classes) if classes else None
        classes.append(_Class(subject + _ROLES[role], subject.lower(), helper, 0.7 - 0.2 * role))
    first = {each.path: each.source() for each in classes}
    yield MadeUpCommit(_START, "dev0", "Start a made-up project", first)
    defects: list[tuple[_Class, int]] = []
    for number in range(1, changes):
        if defects and dice.random() < min(0.5, len(defects) / 40) and number < changes - 1:
            owner, method = defects.pop(dice.randrange(len(defects)))
            owner.methods[method] = owner.methods[method].replace("i <= ", "i < ")
            message, changed = f"Fix an index out of bounds in {owner.name}", [owner]
        else:
            changed = dice.sample(classes, min(files, dice.choice((1, 1, 2, 3, 4))))
            for owner in changed:
                loops = dice.random() < owner.tricky
                if broken := loops and dice.random() < 0.4:
                    defects.append((owner, len(owner.methods)))
                owner.methods.append(_loop(number, broken, dice) if loops else _getter(number))
            message = f"Extend {changed[0].name}"
        time, author = _START + _SPAN * number // changes, f"dev{dice.randrange(5)}"
        yield MadeUpCommit(time, author, message, {each.path: each.source() for each in changed})


def _getter(number: int) -> str:
    return f"\n    public int total{number}() {{\n        return total + {number};\n    }}\n"


def _loop(number: int, broken: bool, dice: random.Random) -> str:
    checks = "".join(
        f"            if (items[i] > {dice.randrange(1000)} && helper != null) {{\n"
        f"                total += items[i] % {dice.randrange(2, 99)};\n            }}\n"
        for _ in range(dice.randint(1, 3) + broken)
    )
    return (
        f"\n    public void add{number}(int[] items) {{\n"
        f"        for (int i = 0; i {'<=' if broken else '<'} items.length; i++) {{\n"
        f"{checks}        }}\n    }}\n"
    )
