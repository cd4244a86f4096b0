"""The `tg` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line."""
    # Python's own handler would only note a Ctrl-C until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
