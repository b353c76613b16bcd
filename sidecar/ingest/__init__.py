"""Turns records and files into events."""
