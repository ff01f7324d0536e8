"""Imports that change what a name means, or that run for their effect alone."""

from faultcast.syntax.differences.placing import FileLedger
from faultcast.syntax.differences.records import Difference, Harmless, Kind
from faultcast.syntax.structure.functions import first_line, last_line


def account_for_imports(ledger: FileLedger) -> None:
    file = ledger.file
    for is_new, source in ((False, file.before), (True, file.after)):
        lines: list[set[int]] = [set(), set()]
        for node in source.tree.root_node.named_children:
            if node.type in file.language.vocabulary.imports:
                lines[is_new] = set(range(first_line(node), last_line(node) + 1))
                ledger.add(
                    Difference(Kind.IMPORT_CHANGED, file.path, 0, 0), Harmless.IMPORTS, lines
                )
