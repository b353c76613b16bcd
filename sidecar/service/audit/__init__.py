"""The `audit` role: verdicts and reviews in, a signed trail out."""
