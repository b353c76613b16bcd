"""The `budgets` section."""

from sidecar.options import Options


class SharedBudget(Options):
    pass
