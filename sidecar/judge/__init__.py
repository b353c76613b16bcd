"""The one door to LLM judges."""
