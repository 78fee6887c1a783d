"""The server's end of a worker process. It imports little, since the first worker starts before pygls loads."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Final

# The worker imports from exactly where the server does, and never from the workspace that it starts in.
_BOOTSTRAP: Final = "import sys; sys.path[:] = sys.argv[1:]; from td_lsp.lsp.worker.main import main; main()"
# A standalone server is no Python that could run that line. It starts itself again, with this argument.
WORKER_FLAG: Final = "--as-worker"


class WorkerProcess:
    """Reads and writes on threads of its own, so that a worker that hangs never holds up the server."""

    def __init__(self) -> None:
        arguments = [WORKER_FLAG] if getattr(sys, "frozen", False) else ["-P", "-c", _BOOTSTRAP, *sys.path]
        command = [sys.executable, *arguments]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        self._ending = threading.Lock()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._write, daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(pickle.dumps(message))

    def receive(self) -> object | None:
        """Waits for a message. Returns None once the process has ended."""
        assert self._process.stdout is not None
        try:
            message: object = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.end()
            self._process.stdout.close()
            return None
        return message

    def listen(self, deliver: Callable[[object | None], object]) -> None:
        """Passes on all that `receive` returns, from another thread."""

        def read() -> None:
            while (message := self.receive()) is not None:
                deliver(message)
            deliver(None)

        threading.Thread(target=read, daemon=True).start()

    def end(self) -> None:
        """Kills the process and any that it forked, and waits until it is gone."""
        with self._ending:
            if self._process.returncode is None:  # Until we have waited for it, no other process can have its id.
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    with contextlib.suppress(OSError):
                        os.killpg(self._process.pid, signal.SIGKILL)
                self._process.wait()
        self._outbox.put(None)

    def describe_end(self) -> str:
        status = self._process.wait()
        return f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"

    def _write(self) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (data := self._outbox.get()) is not None:
                pipe.write(data)
                pipe.flush()
