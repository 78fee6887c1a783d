"""Starts the standalone server. PyInstaller freezes this with Python and the libraries; `td_lsp` lies beside it."""

import os
import sys


def restore_environment() -> None:
    """Programs that the server runs, such as git, must load the system's libraries and not the bundle's."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if (original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
            os.environ["LD_LIBRARY_PATH"] = original
    # So a worker has to set the bundle up for itself.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def main() -> None:
    restore_environment()
    sys.path.append(os.path.dirname(sys.executable))
    from td_lsp.lsp.supervisor.process import WORKER_FLAG

    if sys.argv[1:] == [WORKER_FLAG]:
        from td_lsp.lsp.worker.main import main as run
    else:
        from td_lsp.cli.main import main as run
    run()


if __name__ == "__main__":
    main()
