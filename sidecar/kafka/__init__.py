"""Consuming and publishing."""
