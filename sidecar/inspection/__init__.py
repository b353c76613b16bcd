"""Drift in a file: the monitor's signals and detectors, and a comparison of early, middle and late turns."""
