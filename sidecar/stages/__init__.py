"""The built-in checks, a file each."""
