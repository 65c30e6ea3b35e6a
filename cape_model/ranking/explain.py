"""An answer as text for a terminal, and what each cue contributed to it."""

from typing import Any

from cape_model.core.answer import Answer, Referent

_ROWS = 5


def describe(answer: Answer) -> str:
    """Put an answer in a line or two."""
    text = answer.status.name.lower()
    if best := answer.referent:
        box = [round(edge) for edge in best.box]
        text += f": {best.label} at {box}, confidence {best.confidence:.2f}"
        if best.position:
            x, y, z = best.position
            text += f"\n  x {x:.3f} m right, y {y:.3f} m down, z {z:.3f} m forward"
    lines = [text, answer.detail, answer.question and f"ask: {answer.question}"]
    if len(answer.referents) > 1:
        lines += map(_summary, answer.referents)
    elif not best:  # A place, or a thing that was only mentioned.
        lines += [_summary(one) for one in answer.referents if one.candidate or one.position]
    return "\n  ".join(filter(None, lines))


def _summary(referent: Referent) -> str:
    text = f"{referent.role} {referent.kind}: {referent.status.name.lower()}"
    if referent.candidate:
        return f"{text} at {[round(edge) for edge in referent.candidate.box]}"
    if referent.position:
        return f"{text} at {[round(axis, 2) for axis in referent.position]}"
    return text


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
