"""Makes a name that a producer chose fit for a message to another system."""


def printable(name: str, longest: int) -> str:
    """On one line, and without the characters that hide text, reverse it, or that a database refuses."""
    shown = name if len(name) <= longest else f"{name[: longest - 1]}…"
    return shown if shown.isprintable() else "".join(char if char.isprintable() else "�" for char in shown)
