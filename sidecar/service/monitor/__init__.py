"""The `monitor` role: drift signals in, alerts out."""
