"""Whole conversations: which turns belong to one, and the single event that they make."""
