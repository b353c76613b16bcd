"""The one door to local models."""
