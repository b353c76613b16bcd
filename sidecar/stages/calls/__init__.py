"""What an agent's tool calls did, for the stages that check it."""
