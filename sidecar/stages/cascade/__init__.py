"""Cheap stages first, and the last stage only when it is needed."""
