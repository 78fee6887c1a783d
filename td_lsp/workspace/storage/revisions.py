"""Files as a git revision has them. It only reads git's objects, never the index, and writes nothing."""

import hashlib
import os
import subprocess
from typing import Final

from td_lsp.base.limits import Limits
from td_lsp.base.storage import Files
from td_lsp.base.text import SourceText, decode, encode
from td_lsp.workspace.storage.other_versions import NoSuchVersion, OtherVersion, folder_version
from td_lsp.workspace.storage.paths import canonical, is_within

# A hook has these set, and they hold only in its own folder.
_HOOK_VARIABLES: Final = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_SHA_1_DIGITS: Final = 40


def version_named(name: str, root: str, own: Files, limits: Limits) -> Files:
    """Takes a folder that holds a copy of the root, or else a revision of the root's repository."""
    is_folder = os.path.isdir(name)
    files = folder_version(canonical(name), root, own, limits) if is_folder else None
    try:
        return files or OtherVersion(own, _Revision(name, root, own).read)
    except NoSuchVersion:
        if is_folder:
            raise NoSuchVersion(f"the folder '{name}' holds no copy of {os.path.basename(root)}") from None
        raise


class _Revision:
    def __init__(self, name: str, root: str, own: Files) -> None:
        self._own = own
        self._root = root
        top = _git(os.path.dirname(root), "rev-parse", "--show-toplevel")
        if top is None:
            raise NoSuchVersion(f"'{name}' is no folder, and git finds no repository that holds {root}")
        self._top = canonical(os.fsdecode(top.rstrip(b"\r\n")))
        commit = None if name.startswith("-") else _git(self._top, "rev-parse", "--verify", "--quiet", name)
        tree = commit and _git(self._top, "rev-parse", "--verify", "--quiet", f"{commit.decode().strip()}^{{tree}}")
        if not tree:
            raise NoSuchVersion(f"'{name}' is neither a folder nor a revision of the repository in {self._top}")
        self._folders: dict[str, dict[str, str] | None] = {self._top: self._listing(tree.decode().strip())}

    def read(self, path: str) -> SourceText | None:
        """A folder that git does not know, such as a build's or a submodule's, is taken as it is today."""
        entries = self._entries(os.path.dirname(path)) if is_within(path, self._top) else None
        own = self._own.read(path)
        if entries is None:
            return None if path == self._root else own
        blob = entries.get(os.path.basename(path))
        if blob is None:
            return None
        if own is not None and _is_blob(blob, encode(own.text)):
            return own
        return decode(path, self._object("cat-file", "blob", blob))

    def _entries(self, folder: str) -> dict[str, str] | None:
        if folder not in self._folders:
            tree = (self._entries(os.path.dirname(folder)) or {}).get(os.path.basename(folder) + "/")
            self._folders[folder] = None if tree is None else self._listing(tree)
        return self._folders[folder]

    def _listing(self, tree: str) -> dict[str, str]:
        """Returns the objects by name. That of a folder ends in a slash."""
        entries = {}
        for line in filter(None, self._object("ls-tree", "-z", tree).split(b"\0")):
            facts, _, name = line.partition(b"\t")
            _, kind, identity = facts.decode().split()
            if kind != "commit":
                entries[os.fsdecode(name) + ("/" if kind == "tree" else "")] = identity
        return entries

    def _object(self, *words: str) -> bytes:
        data = _git(self._top, *words)
        if data is None:
            raise NoSuchVersion(f"git cannot read the object {words[-1]} of the repository in {self._top}")
        return data


def _is_blob(identity: str, data: bytes) -> bool:
    algorithm = "sha1" if len(identity) == _SHA_1_DIGITS else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest() == identity


def _git(folder: str, *words: str) -> bytes | None:
    """Returns the output, or None if git refuses."""
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    command = ["git", "-C", folder, *words]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=False)
    except OSError as error:
        raise NoSuchVersion(f"cannot run git: {error.strerror or error}") from None
    except ValueError:  # A null character.
        return None
    return None if done.returncode else done.stdout
