"""What the command's own process needs from the system: its standard streams, and the signals that end it."""

import os
import signal
import sys
from typing import Final, NoReturn

_ENDING_SIGNALS: Final = ("SIGTERM", "SIGHUP")


class Terminated(KeyboardInterrupt):
    """Unwinds as Ctrl-C does, so that no half-written file stays behind."""

    def __init__(self, number: int) -> None:
        self.number = number


def unwind_on_signals() -> None:
    def unwind(number: int, _frame: object) -> NoReturn:
        raise Terminated(number)

    for name in _ENDING_SIGNALS:
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) is signal.SIG_DFL:  # `nohup` has chosen otherwise.
            signal.signal(number, unwind)


def stand_in_for_closed_streams() -> None:
    """Python leaves None for a closed stream. A result must then fail to be written, while a note may be lost."""
    for name, access, mode in (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, errors="backslashreplace"))
