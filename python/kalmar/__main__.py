"""The `kalmar` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line of this process, and returns its exit status."""
    # The program never returns to the interpreter, which is where Python would act on Ctrl-C.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["kalmar", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
