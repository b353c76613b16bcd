import sys

from sidecar.errors import ConfigError
from sidecar.installing import explained

try:
    with explained("The command"):
        from sidecar.cli import main
except ConfigError as error:
    print(f"error: {error}", file=sys.stderr)
    sys.exit(2)

main()
