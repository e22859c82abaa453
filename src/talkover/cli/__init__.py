"""The command line. Results go to stdout; progress, logs and errors go to stderr.

Each module here has a `commands` group, and imports what a command needs inside that command.
"""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module

import typer

from talkover.errors import TalkoverError
from talkover.privacy import stay_private
from talkover.process import keep_freed_memory


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Make training data for full-duplex voice models.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(__path__):
        app.add_typer(import_module(f"{__name__}.{module.name}").commands)
    return app


def main() -> None:
    stay_private(os.environ)
    keep_freed_memory()
    atexit.register(gc.freeze)  # or Python spends a second collecting what the system is about to take back
    try:
        build_app()()
    except (TalkoverError, OSError) as error:
        print(f"talkover: {error}", file=sys.stderr)
        sys.exit(2)
