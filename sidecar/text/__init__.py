"""Sentences, languages and refusals."""
