"""Stages, and the chains that run them."""
