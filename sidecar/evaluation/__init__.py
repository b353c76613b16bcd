"""How well a chain does on labelled rows, and what it would cost."""
