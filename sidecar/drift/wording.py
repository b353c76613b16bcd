"""Says what changed, in words that an operator can act on."""

from math import ceil

from sidecar.drift.catalogue import show, title
from sidecar.text.language import language_name

_SIDES = {"input": "requests", "output": "replies"}


def summary(signal: str, category: str | None, before: float, after: float) -> str:
    """One sentence. For a signal with categories, `before` and `after` are the share of `category`."""
    rose, span = after > before, f"from {show(signal, before)} to {show(signal, after)}"
    moved = f"{'rose' if rose else 'fell'} {span}"
    side, _, measure = signal.partition("_")
    texts = _SIDES.get(side, "")
    if signal == "length":
        return f"Replies got {'longer' if rose else 'shorter'}: {span} characters on average."
    if signal == "lines":
        return f"Replies have {'more' if rose else 'fewer'} lines: {span} on average."
    if signal == "language":
        return f"Replies in {language_name(category or '')} {moved}."
    if signal == "model":
        return f"Replies by the model {category} {moved}."
    if signal == "opening":
        return f"Replies begin differently: those that start with certain words {moved}."
    if signal.startswith("score."):
        return f"The average score of the stage {signal.removeprefix('score.')} {moved}."
    if texts and measure == "topics":
        return f"The mix of subjects has changed: {texts} on one subject {moved}."
    if texts:
        aspect = "subject" if measure == "meaning" else "wording"
        return (
            f"{texts.capitalize()} are {'less' if rose else 'more'} like the earlier ones in their {aspect}."
        )
    return f"{title(signal)} {moved}."


def share_beyond(signal: str, cut: float, before: float, after: float) -> str:
    """One sentence on the share of an amount's values that reach `cut`. A mean hardly moves when a tenth do."""
    if signal in ("length", "lines"):
        which = f"Those of at least {ceil(cut):,} {'characters' if signal == 'length' else 'lines'}"
    elif signal.startswith("score."):
        which, before, after = f"Events that score under {cut:g}", 1 - before, 1 - after
    elif after > before:
        which = "Unfamiliar ones"
    else:
        which, before, after = "Very familiar ones", 1 - before, 1 - after
    return f"{which} went from {before:.0%} to {after:.0%}."
