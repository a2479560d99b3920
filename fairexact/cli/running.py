"""Exit statuses, and one message on standard error for whatever goes wrong."""

import io
import signal
import sys
import traceback
from typing import NoReturn

import click

from fairexact.errors import CertificateError, DisagreementError, FairexactError
from fairexact.model.display import printable


def _fail(message: object, status: int) -> NoReturn:
    click.echo("\n".join(map(printable, f"error: {message}".split("\n"))), err=True)
    sys.exit(status)


def run(command: click.Command, name: str) -> NoReturn:
    """A command returns True for yes and False for no."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Leaving by an exception ends CBC and removes temporary files.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        answer = command.main(prog_name=name, standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except click.Abort:
        _fail("interrupted", 130)
    except DisagreementError as error:
        _fail(f"{error}\nThis is a bug in fairexact; please report it.", 3)
    except FairexactError as error:
        _fail(error, 1 if isinstance(error, CertificateError) else 2)
    except MemoryError:
        _fail("out of memory", 2)
    except OSError as error:
        _fail(error, 2)
    except Exception:
        # Python's own status would be 1, which means "no" here.
        traceback.print_exc()
        _fail("this is a bug in fairexact; please report it", 3)
    sys.exit(1 if answer is False else 0)
