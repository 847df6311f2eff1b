"""Prints the Markdown tables of the benchmarks."""


def text_of(cell):
    if isinstance(cell, float):
        return f"{cell:.3g}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def row(*cells):
    print("|", " | ".join(map(text_of, cells)), "|", flush=True)


def head(*cells):
    """Starts a table whose first column names the rows, and whose others hold figures."""
    print()
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))
