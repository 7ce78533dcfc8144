"""The referee's end of a seat's three pipes."""

import contextlib
import os
import queue
import select
import subprocess
import threading
from collections.abc import Callable
from typing import IO, Protocol

import psutil

from avinas_cli.hosting.keeper import end_descendants

KEPT_BYTES = 32 * 1024  # of each end of a bot's output
_CHUNK = 1 << 16


class Output:
    """The start and the end of what a bot printed: a traceback comes last."""

    def __init__(self) -> None:
        self.head = self.tail = b""
        self.size = 0

    def add(self, chunk: bytes) -> None:
        room = KEPT_BYTES - len(self.head)
        self.head += chunk[:room]
        self.tail = (self.tail + chunk[room:])[-KEPT_BYTES:]
        self.size += len(chunk)

    def __str__(self) -> str:
        cut = self.size - len(self.head) - len(self.tail)
        gap = f"\n[{cut:,} bytes left out]\n".encode() if cut else b""
        return (self.head + gap + self.tail).decode(errors="replace")


class Channel(Protocol):
    pid: int

    def send(self, message: bytes) -> None:
        """Never waits. Raises BlockingIOError if the bot has stopped reading."""

    def receive(self, timeout: float) -> bytes | None:
        """Some of the bot's stdout, b"" at its end, or None if there is none yet."""

    def close(self) -> Output: ...


class PipeChannel:
    """To a forked seat. Its stderr is read whenever we wait for it, so printing cannot block it."""

    def __init__(self, pid: int, requests: int, replies: int, errors: int) -> None:
        self.pid, self.requests, self.replies, self.errors = pid, requests, replies, errors
        self.output = Output()
        os.set_blocking(requests, False)
        os.set_blocking(errors, False)
        self.poller = select.poll()
        self.poller.register(replies, select.POLLIN)
        self.poller.register(errors, select.POLLIN)

    def send(self, message: bytes) -> None:
        try:  # noqa: SIM105 - this is the hot path
            os.write(self.requests, message)
        except BrokenPipeError:
            pass  # the missing reply will tell

    def receive(self, timeout: float) -> bytes | None:
        for pipe, _ in self.poller.poll(timeout * 1000):
            if pipe == self.replies:
                return os.read(pipe, _CHUNK)
            if chunk := os.read(pipe, _CHUNK):
                self.output.add(chunk)
            else:
                self.poller.unregister(pipe)
        return None

    def close(self) -> Output:
        with contextlib.suppress(BlockingIOError):
            self.output.add(os.read(self.errors, 16 * _CHUNK))
        for pipe in (self.requests, self.replies, self.errors):
            os.close(pipe)
        return self.output


class ThreadChannel:
    """To a seat that was started afresh, where there is no `fork`, and so no `poll` either."""

    def __init__(self, keeper: "subprocess.Popen[bytes]") -> None:
        self.keeper, self.pid = keeper, keeper.pid
        self.output = Output()
        self.open = True
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.room = threading.Semaphore(4)  # bounds what a flood of replies can take up
        self.threads = [
            threading.Thread(target=self._write, args=[keeper.stdin], daemon=True),
            threading.Thread(target=_read, args=[keeper.stdout, self._queue_reply], daemon=True),
            threading.Thread(target=_read, args=[keeper.stderr, self.output.add], daemon=True),
        ]
        for thread in self.threads:
            thread.start()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while message := self.requests.get():
                pipe.write(message)

    def _queue_reply(self, chunk: bytes) -> None:
        if self.open:
            self.room.acquire()
            self.replies.put(chunk)

    def send(self, message: bytes) -> None:
        self.requests.put(message)

    def receive(self, timeout: float) -> bytes | None:
        try:
            chunk = self.replies.get(timeout=timeout)
        except queue.Empty:
            return None
        self.room.release()
        return chunk

    def close(self) -> Output:
        self.open = False
        self.room.release()
        self.requests.put(b"")
        dismiss(self.keeper)
        for thread in self.threads:
            thread.join(1)
        return self.output


def _read(pipe: IO[bytes], deliver: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(_CHUNK):
            deliver(chunk)
    deliver(b"")


def dismiss(keeper: "subprocess.Popen[bytes]") -> None:
    """End a keeper and all that it keeps."""
    if os.name == "nt":  # where a terminated process gets no chance to clean up
        with contextlib.suppress(psutil.Error):
            end_descendants(psutil.Process(keeper.pid))
    keeper.terminate()
    try:
        keeper.wait(10)
    except subprocess.TimeoutExpired:
        keeper.kill()
        keeper.wait()
