"""A package, so that the service which these tests share stops after them, and not with the whole run."""
