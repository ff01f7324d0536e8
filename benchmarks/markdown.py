"""Results as Markdown tables."""

from collections.abc import Iterable, Sequence


def table(title: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Floats get three decimals."""
    lines = [
        " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        for row in (header, ["---"] * len(header), *rows)
    ]
    return f"### {title}\n\n" + "".join(f"| {line} |\n" for line in lines)
