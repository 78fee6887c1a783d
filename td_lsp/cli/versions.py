"""The other version that `--against` and `--since` name."""

from td_lsp.base.storage import Files
from td_lsp.cli.errors import UsageError
from td_lsp.cli.options import Invocation
from td_lsp.workspace.storage.other_versions import NoSuchVersion
from td_lsp.workspace.storage.revisions import version_named


def open_version(invocation: Invocation, name: str) -> Files:
    project = invocation.project
    try:
        return version_named(name, project.root, invocation.files, project.limits)
    except NoSuchVersion as error:
        raise UsageError(str(error)) from None
