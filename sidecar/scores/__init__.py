"""Verdicts and decisions as scores on the spans of agents."""
