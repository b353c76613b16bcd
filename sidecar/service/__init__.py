"""The roles, and the process that runs them."""
