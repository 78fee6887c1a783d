"""The processes of the running roots: one for all that are small, and one for each of the rest."""

from td_lsp.lsp.supervisor.channel import Channel
from td_lsp.lsp.supervisor.process import WorkerProcess


class Pool:
    def __init__(self, spare: WorkerProcess | None) -> None:
        self._spare = spare
        self._channels: list[Channel] = []

    def channel(self, is_shared: bool) -> Channel:
        """Starts a process if need be. The caller must join it."""
        for channel in self._channels:
            if is_shared and channel.is_shared and channel.is_open:
                return channel
        process, self._spare = self._spare or WorkerProcess(), None
        self._channels.append(Channel(process, is_shared))
        return self._channels[-1]

    def tick(self) -> None:
        self._channels = [channel for channel in self._channels if channel.is_open]
        for channel in list(self._channels):
            channel.tick()

    def stop(self) -> None:
        """The other processes end with their roots."""
        if self._spare is not None:
            self._spare.end()
