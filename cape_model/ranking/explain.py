"""What each cue contributed to an answer."""

from typing import Any

from cape_model.core.answer import Answer

_ROWS = 5


def explanation(answer: Answer) -> dict[str, Any]:
    """Return plain values for `json.dumps`: the best few objects, and the chance of none."""
    if (belief := answer.belief) is None:
        return {"objects": [], "none": None}
    objects = [
        {
            "label": belief.objects.labels[row],
            "box": [round(edge) for edge in box],
            "chance": round(float(belief.chances[row]), 4),
            "log_odds": {
                cue: round(float(max(odds[row], -99)), 2)
                for cue, odds in belief.contributions.items()
            },
        }
        for row, box in enumerate(belief.objects[:_ROWS].boxes)
    ]
    return {"objects": objects, "none": round(belief.none, 4)}


def explain(answer: Answer) -> str:
    """Return the same as a table."""
    found = explanation(answer)
    if not found["objects"]:
        return "No object was weighed."
    cues = list(found["objects"][0]["log_odds"])
    rows = [["object", "box", "chance", *cues]]
    for one in found["objects"]:
        odds = (f"{value:+.1f}" for value in one["log_odds"].values())
        rows.append([one["label"], str(one["box"]), f"{one['chance']:.2f}", *odds])
    rows.append(["none of them", "", f"{found['none']:.2f}", *[""] * len(cues)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(
        [*lines, "A cue's number is the log-odds that the object would lose without it."]
    )
