"""The service's HTTP servers."""
