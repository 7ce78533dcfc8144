"""The referee's end of a seat's three pipes."""

import contextlib
import os
import queue
import select
import signal
import subprocess
import threading
from collections.abc import Callable
from typing import IO

KEPT_BYTES = 32 * 1024  # of each end of a bot's output
_CHUNK = 1 << 16
_REPLY_CHUNK = 400  # small enough for Python's quick allocator
_read_pipe, _write_pipe = os.read, os.write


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


class Channel:
    def __init__(self, pid: int, lag: float) -> None:
        self.pid = pid
        self.lag = lag  # the seconds that a reply may take to reach us once it is written

    def send(self, message: bytes) -> None:
        """Sends a message without waiting.

        Raises BlockingIOError if the bot has stopped reading.
        """
        raise NotImplementedError

    def receive(self, timeout: float) -> bytes | None:
        """Returns some of the bot's stdout, b"" at its end, or None if there is none yet."""
        raise NotImplementedError

    def close(self) -> Output:
        raise NotImplementedError


class PipeChannel(Channel):
    """The pipes to a forked seat.

    Its stderr is read whenever we wait for it, so printing cannot block it.
    """

    def __init__(self, requests: int, replies: int, errors: int) -> None:
        Channel.__init__(self, 0, 0)  # until the fork server has answered
        self.requests = requests
        self.replies = replies
        self.errors = errors
        self.id_in_its_server = 0  # which differs where a sandbox has its own process ids
        self.output = Output()
        os.set_blocking(requests, False)
        os.set_blocking(errors, False)
        self.poller = select.poll()
        self.poller.register(replies, select.POLLIN)
        self.poller.register(errors, select.POLLIN)
        self.poll = self.poller.poll

    def send(self, message: bytes) -> None:
        try:  # noqa: SIM105 - this is the hot path
            _write_pipe(self.requests, message)
        except BrokenPipeError:
            pass  # the missing reply will tell

    def receive(self, timeout: float) -> bytes | None:
        for event in self.poll(int(timeout * 1000 + 0.999)):
            pipe = event[0]
            if pipe == self.replies:
                return _read_pipe(pipe, _REPLY_CHUNK)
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


class ThreadChannel(Channel):
    """The pipes to a seat that was started afresh.

    Threads read them, since a system without `fork` has no `poll` either.
    """

    def __init__(self, reaper: "subprocess.Popen[bytes]") -> None:
        Channel.__init__(self, reaper.pid, 30)
        self.reaper = reaper
        self.output = Output()
        self.open = True
        self.hung_up = False
        self.requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.room = threading.Semaphore(4)  # bounds what a flood of replies can take up
        self.threads = [
            threading.Thread(target=self._write, args=[reaper.stdin], daemon=True),
            threading.Thread(target=read_all, args=[reaper.stdout, self._queue_reply], daemon=True),
            threading.Thread(target=read_all, args=[reaper.stderr, self.output.add], daemon=True),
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
        if self.hung_up:  # the end comes through the queue only once
            return b""
        try:
            chunk = self.replies.get(timeout=timeout)
        except queue.Empty:
            return None
        self.room.release()
        self.hung_up = not chunk
        return chunk

    def close(self) -> Output:
        self.open = False
        self.room.release()
        self.requests.put(b"")
        dismiss(self.reaper)
        for thread in self.threads:
            thread.join(1)
        return self.output


def read_all(pipe: IO[bytes], deliver: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(_CHUNK):
            deliver(chunk)
    deliver(b"")


def dismiss(reaper: "subprocess.Popen[bytes]") -> None:
    """End a reaper or a supervisor, and with it all that it has started."""
    if os.name == "nt":  # where a terminated process gets no chance to clean up
        import psutil

        from avinas_cli.hosting.process.reaper import end_descendants

        with contextlib.suppress(psutil.Error):
            end_descendants(psutil.Process(reaper.pid))
    reaper.terminate()
    if os.name == "posix":
        reaper.send_signal(signal.SIGCONT)
    try:
        reaper.wait(10)
    except subprocess.TimeoutExpired:
        reaper.kill()
        reaper.wait()
    if os.name == "posix" and reaper.returncode == -signal.SIGKILL:  # it could not clean up
        with contextlib.suppress(OSError):
            os.killpg(reaper.pid, signal.SIGKILL)
