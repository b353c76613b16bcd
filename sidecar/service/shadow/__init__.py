"""The `shadow` role: tries chains on live traffic, and acts on nothing."""
