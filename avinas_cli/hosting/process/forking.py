"""The worker's side of a supervisor and its fork servers."""

import contextlib
import os
import select
import socket
import subprocess
import tempfile
from collections import deque
from pathlib import Path

import msgspec

from avinas_cli.hosting.clock import Allowance, Clock
from avinas_cli.hosting.process.channels import Channel, PipeChannel, dismiss
from avinas_cli.hosting.process.forkserver_messages import (
    ANSWER,
    END,
    FORK,
    MOST_SEATS,
    REQUEST,
    Orders,
)
from avinas_cli.hosting.process.launchers import Launcher, start_helper
from avinas_cli.hosting.process.processes import Usage, end_family
from avinas_cli.hosting.sandbox.policy import make_policy
from avinas_cli.hosting.sandbox.scratch import remove_folder, scratch_root, secret_name
from avinas_cli.hosting.sandbox.warden import Inmate, Warden
from avinas_cli.hosting.specs import Fault, Limits, Source, ended, over_limit

_OWN_WORK = Allowance(20, is_start=True)  # for what takes a healthy helper a few milliseconds


class _Control:
    """The socket to a supervisor or a fork server. Its death raises ConnectionError."""

    def __init__(self, connection: socket.socket, pid: int) -> None:
        self.socket, self.pid = connection, pid
        self.is_trusted = True  # until a bot's code has run in it
        self._poller, self._watcher = select.poll(), select.poll()
        self._poller.register(connection, select.POLLIN)
        self._watcher.register(connection, select.POLLHUP)

    @property
    def hung_up(self) -> bool:
        return bool(self._watcher.poll(0))

    def request(self, verb: bytes, pid: int = 0, name: str = "", *files: int) -> None:
        request = REQUEST.pack(verb, pid, name.encode())
        if files:
            socket.send_fds(self.socket, [request], files)
        else:
            self.socket.sendall(request)

    def answer(self, allowance: Allowance = _OWN_WORK) -> int:
        clock = None
        while not self._poller.poll(1000 * allowance.glance):
            clock = clock or Clock(self.pid, allowance)
            if (fault := clock.look()) and not self._poller.poll(0):
                raise fault if clock.usage.alive and allowance is not _OWN_WORK else ConnectionError
        answer = self.socket.recv(ANSWER.size)
        if len(answer) < ANSWER.size:
            raise ConnectionError
        number: int = ANSWER.unpack(answer)[0]
        if number < 0 and not self.is_trusted:
            raise ConnectionError  # if the machine is at fault, starting it again will show that
        if number < 0:
            raise OSError(f"a process for a bot cannot be set up: {os.strerror(-number)}")
        return number


class Supervisor:
    def __init__(self, limits: Limits) -> None:
        self.scratch = tempfile.mkdtemp(dir=scratch_root()) if limits.sandboxed else ""
        ours, theirs = socket.socketpair()
        with theirs:
            silence = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
            self.process = start_helper(
                "supervisor", (self.scratch,), limits, stdin=theirs, **silence
            )
        self.control = _Control(ours, self.process.pid)
        self.warden = Warden() if limits.sandboxed else None

    def fork_server(self) -> _Control:
        ours, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as failure:
            failure.callback(ours.close)
            self.control.request(FORK, 0, "", theirs.fileno())
            server = _Control(ours, self.control.answer())
            failure.pop_all()
        return server

    def end(self, server: _Control, seats: list[int]) -> None:
        try:
            self.control.request(END, server.pid)
            self.control.answer()
        except ConnectionError:
            for pid in seats if server.hung_up else [server.pid]:
                end_family(pid)
        server.socket.close()

    def close(self) -> None:
        if self.warden:
            self.warden.close()
        self.control.socket.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(0.01)
        dismiss(self.process)
        if self.scratch:
            remove_folder(self.scratch)


class ForkingLauncher(Launcher):
    """Seats are forked and ended while a match is played, so that the referee need not wait."""

    def __init__(
        self, source: Source, limits: Limits, supervisor: Supervisor, preload: bool
    ) -> None:
        super().__init__(source, limits)
        self.supervisor = supervisor
        self.preload = preload  # whether the server imports the bot, once for all its seats
        self.server: _Control | None = None
        self.scratch = ""
        # A new seat for each FORK, and for each END the name of the scratch folder, if any.
        self.unanswered: deque[PipeChannel | str] = deque()
        self.inmates: dict[int, Inmate] = {}  # by process id
        self.spares: deque[PipeChannel] = deque()
        self.seated: list[PipeChannel] = []
        self.streak = 0  # of matches in a row

    @property
    def withholds_shared_memory(self) -> bool:
        """A server that has been confined can mount nothing for its seats."""
        return self.limits.sandboxed and self.preload and self.namespaces

    def launch(self) -> Channel:
        try:
            if self.server is None or (self.server.hung_up and not self.seated):
                self._start()
            while self.spares and self._has_died(self.spares[0]):
                self._dismiss(self.spares.popleft())
            if not self.spares:
                self._order_seats(1)
            self._await_pid(self.spares[0])
        except ConnectionError:
            self._lose()
            raise ended("its process ended while starting") from None
        except Fault:
            self.close()
            raise
        seat = self.spares.popleft()
        self.seated.append(seat)
        self._watch(seat.pid, seat.scratch)
        return seat

    def breach(self, channel: Channel) -> str:
        return self._inspect(channel.pid)

    def look_ahead(self, seats: int) -> None:
        # A spare seat must run no code of the bot's. After two legs, most schedules move on.
        self.streak += 1
        if self.server and self.preload and self.streak != 2 and len(self.spares) < seats:
            with contextlib.suppress(ConnectionError):  # `end` will notice
                self._order_seats(seats if self.streak == 1 else min(2 * seats, MOST_SEATS))

    def end(self, channel: Channel, wait: bool) -> int | None:
        assert isinstance(channel, PipeChannel)
        self._release(channel.pid)
        if self.server is None or channel not in self.seated:
            return None
        status = None
        try:
            self._request_end(channel)
            while wait and self.unanswered:
                status = self._take_answer()
            if self.server.hung_up:
                raise ConnectionError
        except ConnectionError:
            self._lose()
            return None
        self.seated.remove(channel)
        with contextlib.suppress(ValueError):  # the bot's import has tampered with its server
            return None if status is None else os.waitstatus_to_exitcode(status)
        return None

    def rest(self) -> None:
        self.streak = 0
        try:
            while self.spares:
                self._await_pid(self.spares[0])
                self._dismiss(self.spares.popleft())
        except ConnectionError:
            self.close()

    def close(self) -> None:
        for pid in list(self.inmates):
            self._release(pid)
        if self.server:
            server, self.server = self.server, None
            self.supervisor.end(server, [seat.pid for seat in self.seated])
        while self.spares:
            self.spares.pop().close()
        self.seated.clear()
        self.unanswered.clear()
        if self.scratch:
            remove_folder(self.scratch)
            self.scratch = ""

    def _lose(self) -> None:
        self.lost = True
        self.close()

    def _start(self) -> None:
        self.close()
        policy = None
        if self.limits.sandboxed:
            self.scratch = f"{self.supervisor.scratch}/{secret_name()}"
            Path(self.scratch).mkdir(0o300)  # which its seats cannot list
            policy = make_policy(self.source, self.limits, self.scratch)
        self.server = server = self.supervisor.fork_server()
        orders = msgspec.msgpack.encode(Orders(self.source, self.preload, policy))
        server.socket.sendall(ANSWER.pack(len(orders)) + orders)
        self.namespaces = not server.answer()
        shares = self._await_import(server) if self.preload else server.answer()
        usage = Usage(server.pid)
        # A fork has none of its parent's threads, be they Python's or a native library's.
        if self.preload and (shares or len(usage.threads) > 1):
            self.preload = False
            self._start()
        else:
            self.memory = usage.resident.get(server.pid, 0)
            self.import_seconds = usage.total_cpu

    def _await_import(self, server: _Control) -> int:
        server.is_trusted = False
        self._watch(server.pid, "import")
        try:
            return server.answer(Allowance(self.limits.start_time, is_start=True))
        finally:
            breach = self._inspect(server.pid)
            self._release(server.pid)
            if breach:
                raise over_limit(breach)

    def _watch(self, pid: int, scratch: str) -> None:
        if self.supervisor.warden:
            folders = (f"{self.scratch}/{scratch}",)
            self.inmates[pid] = Inmate(pid, folders, self.limits.memory_limit)
            self.supervisor.warden.admit(self.inmates[pid])

    def _inspect(self, pid: int) -> str:
        return self.inmates[pid].inspect() if pid in self.inmates else ""

    def _release(self, pid: int) -> None:
        if self.supervisor.warden and pid in self.inmates:
            self.supervisor.warden.release(self.inmates.pop(pid))

    def _order_seats(self, count: int) -> None:
        assert self.server
        theirs: list[int] = []
        try:
            channels = [self._new_spare(theirs) for _ in range(count)]
            self.server.request(FORK, 0, "", *theirs)
            self.unanswered += channels
        finally:
            for pipe in theirs:
                os.close(pipe)

    def _new_spare(self, theirs: list[int]) -> PipeChannel:
        """The seat's ends of its pipes are added to `theirs`."""
        (stdin, requests), (replies, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
        theirs += stdin, stdout, stderr
        self.spares.append(channel := PipeChannel(requests, replies, errors))
        if self.scratch:
            channel.scratch = secret_name()
            channel.send(channel.scratch.encode())
        return channel

    def _take_answer(self) -> int:
        assert self.server
        answer = self.server.answer()
        subject = self.unanswered.popleft()
        if isinstance(subject, PipeChannel):
            if not answer:
                raise ConnectionError
            subject.pid = answer
        elif subject and os.access(folder := f"{self.scratch}/{subject}", os.F_OK):
            remove_folder(folder)
        return answer

    def _await_pid(self, channel: PipeChannel) -> None:
        while not channel.pid:
            if not self.unanswered:
                raise ConnectionError
            self._take_answer()

    def _has_died(self, spare: PipeChannel) -> bool:
        self._await_pid(spare)
        return spare.receive(0) is not None

    def _request_end(self, channel: PipeChannel) -> None:
        assert self.server
        self.server.request(END, channel.pid, channel.scratch)
        self.unanswered.append(channel.scratch)

    def _dismiss(self, spare: PipeChannel) -> None:
        spare.close()
        self._request_end(spare)
