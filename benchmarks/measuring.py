"""Time and memory of a process together with its children."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

REPOSITORY = Path(__file__).resolve().parents[1]
TD_LSP = (sys.executable, "-P", "-m", "td_lsp")
SECONDS_BETWEEN_SAMPLES = 1.0


class StepFailed(Exception):
    """An empty or wrong answer may be quick for the wrong reason, so it is no measurement."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def environment(cache: Path) -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": str(REPOSITORY), "PYTHONDONTWRITEBYTECODE": "", "TD_LSP_CACHE_DIR": str(cache)}


def megabytes_in_use(pid: int) -> float:
    """Counts shared pages once where the system can tell, as Linux can."""
    total = 0
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def run(command: list[str], cache: Path | None = None, output: Path = Path(os.devnull)) -> Cost:
    """The cache is empty unless one is given. Memory is the peak or, if larger, a sample that counts the children."""
    has_ended, samples = threading.Event(), []

    def sample() -> None:
        while not has_ended.wait(SECONDS_BETWEEN_SAMPLES):
            samples.append(megabytes_in_use(process.pid))

    with tempfile.TemporaryDirectory() as empty, output.open("wb") as results, tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment(cache or Path(empty)), stdout=results, stderr=messages)
        threading.Thread(target=sample, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        has_ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            said = messages.read(2000).decode(errors="replace")
            raise StepFailed(f"{' '.join(command)} ended with status {process.returncode}\n{said}")
    return Cost(seconds, max([usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), *samples]))
