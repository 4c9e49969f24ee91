"""What `g1lab sweep` and `g1lab report` start."""

import importlib
import signal
import sys

from g1lab.errors import BadInput, Failure

COMMANDS = ("sweep", "report")


def main(argv: list[str]) -> int:
    try:
        if not argv or argv[0] not in COMMANDS:
            raise BadInput(f"the first argument is one of: {', '.join(COMMANDS)}")
        # Only the command's own module is loaded, as the libraries behind a report take a second to import.
        status: int = importlib.import_module(f"g1lab.{argv[0]}").main(argv[1:])
        return status
    except (Failure, OSError) as error:
        print(f"g1lab: {error}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else BadInput.status
    except ModuleNotFoundError as error:
        print(f"g1lab: {sys.executable} has no module {error.name}; scripts/run installs it", file=sys.stderr)
        return Failure.status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
