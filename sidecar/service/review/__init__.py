"""The `review` role, and the client through which consoles and commands work its queues."""
