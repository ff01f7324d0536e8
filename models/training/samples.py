"""What one repository gives to a pool: numbers only."""

from collections import Counter

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_array

from faultcast.mining.dataset.plain_labels import plain_defects
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.szz import Link
from faultcast.mining.lines.edits import lex_blob
from faultcast.mining.scope.production import Scope
from faultcast.models.ranker.lines import LINE_SLOTS, line_slots
from faultcast.models.training.labels import Labels, labels_at
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.registry import language_of

_LINKS_FOR_LINES = 500


class LineSample(Struct, frozen=True):
    """The lines of defective edits."""

    slots: csr_array  # [lines, LINE_SLOTS]
    defective: np.ndarray
    weights: np.ndarray


class Sample(Struct, frozen=True):
    features: np.ndarray
    changes: np.ndarray  # each row's change, rising
    ours: Labels
    plain: Labels
    lines: LineSample


def take_sample(repository: Repository, dataset: Dataset, scope: Scope) -> Sample:
    last = len(dataset.changes) - 1
    ours = labels_at(dataset, last)
    plain = labels_at(dataset, last, fixed_by=plain_defects(repository, dataset, scope))
    changes = np.array(dataset.history.edits.change)[ours.edits]
    lines = _line_sample(dataset, repository.blobs, set(ours.edits.tolist()))
    return Sample(dataset.features[ours.edits], changes, ours, plain, lines)


def _line_sample(dataset: Dataset, blobs: BlobReader, usable: set[int]) -> LineSample:
    links = [
        link for link in dataset.links if link.inducing in usable and dataset.blobs[link.inducing]
    ]
    slots: list[list[int]] = []
    guilt: list[bool] = []
    weights: list[float] = []
    for link in links[:: 1 + len(links) // _LINKS_FOR_LINES]:
        lines, guilty = _label_lines(dataset, blobs, link)
        if any(guilty) and not all(guilty):
            slots += line_slots(language_of(dataset.paths[link.inducing]), lines)
            guilt += guilty
            # Each file counts once, and evenly for both sides: only the order within it matters.
            sides = Counter(guilty)
            weights += [1 / sides[side] for side in guilty]
    indices = np.array([slot for line in slots for slot in line], np.int32)
    starts = np.cumsum([0, *map(len, slots)], dtype=np.int32)
    table = csr_array(
        (np.ones(len(indices), np.float32), indices, starts), (len(slots), LINE_SLOTS)
    )
    return LineSample(table, np.array(guilt, bool), np.array(weights))


def _label_lines(dataset: Dataset, blobs: BlobReader, link: Link) -> tuple[list[bytes], list[bool]]:
    """The lines that the inducing edit wrote, and whether the fix removed each."""

    def code(edit_id: int, blob: str | None) -> Lexed:
        return lex_blob(blobs, language_of(dataset.paths[edit_id]), blob)

    before = code(link.fix, dataset.old_blobs[link.fix])
    after = code(link.fix, dataset.blobs[link.fix])
    removed = Counter(before.keys) - Counter(after.keys)
    induced = code(link.inducing, dataset.blobs[link.inducing])
    numbers = dataset.written[link.inducing]
    lines = induced.code.split(b"\n")
    return [lines[n - 1] for n in numbers], [induced.keys[n - 1] in removed for n in numbers]
