"""Numbers in sentences."""


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float) -> str:
    """A total as people read it: `1,200`, `1,200.50`, `0.0125`."""
    value = float(f"{value:.15g}")  # a float's further digits are noise
    return f"{value:,.2f}".removesuffix(".00") if 1 <= abs(value) < 1e21 else f"{value:.4g}"
