"""Checks that ask an LLM judge."""
