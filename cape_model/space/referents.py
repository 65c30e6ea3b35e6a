"""Notes that placing adds to a finished `detail`."""


def noted(detail: str, note: str) -> str:
    """Add a note to a `detail`, unless it is there."""
    return detail if note in detail else "; ".join(filter(None, [detail, note]))
