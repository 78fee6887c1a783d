"""Replaces a file all at once, so that a build never sees half of it."""

import filecmp
import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def replacing(path: str, only_if_changed: bool = False) -> Iterator[BinaryIO]:
    """Gives a file to write. It takes the place of `path` if the block ends without an exception.

    With `only_if_changed`, an equal file is left alone and keeps its time stamp.
    """
    if _is_special(path):
        with open(path, "wb") as device:
            yield device
        return
    destination = os.path.realpath(path)
    folder, name = os.path.split(destination)
    draft = os.path.join(folder, f".{name[:100]}.{uuid.uuid4().hex}.tmp")
    try:
        with open(draft, "xb") as output:
            yield output
        if os.path.exists(destination):
            if only_if_changed and filecmp.cmp(draft, destination, shallow=False):
                return
            shutil.copymode(destination, draft)
        os.replace(draft, destination)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _is_special(path: str) -> bool:
    """A device or a pipe, such as /dev/null, must not be replaced by a file."""
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)
    except OSError:
        return False
