"""Symbolic links, which Windows allows only to some users and Wine only pretends to make."""

from contextlib import suppress

import pytest


def try_link(link, target):
    with suppress(OSError):
        link.symlink_to(target, target_is_directory=target.is_dir())
    return link.is_symlink()


def link_or_skip(link, target):
    if not try_link(link, target):
        pytest.skip("needs symbolic links")
