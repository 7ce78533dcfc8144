"""The worker's side of a supervisor and its fork servers."""

import contextlib
import importlib.util
import os
import select
import socket
import subprocess
import tempfile
from collections import deque
from functools import cache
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
    SEATS_WOULD_SHARE,
    SETS_VARIABLES,
    Orders,
    Policy,
    Signals,
)
from avinas_cli.hosting.process.launchers import Launcher, start_helper
from avinas_cli.hosting.process.processes import (
    Usage,
    children_of,
    end_family,
    has_mapped,
    innermost_id,
    private_size,
)
from avinas_cli.hosting.retrying import until_undisturbed
from avinas_cli.hosting.sandbox.policy import make_policy
from avinas_cli.hosting.sandbox.scratch import (
    remove_folder,
    require_room,
    scratch_root,
    secret_name,
)
from avinas_cli.hosting.sandbox.warden import Inmate, Warden
from avinas_cli.hosting.specs import Fault, Limits, Source, ended, over_limit

_OWN_WORK = Allowance(20, is_start=True)  # for what takes a healthy helper a few milliseconds
_MOST_SWEEPS = 10


def _cannot_be_set_up(why: str) -> OSError:
    return OSError(f"a process for a bot cannot be set up on this machine: {why}")


@cache
def _folder_of_numpy() -> str:
    spec = importlib.util.find_spec("numpy")
    assert spec and spec.origin
    return f"{Path(spec.origin).resolve().parent}/"


class _Control:
    """The socket to a supervisor or a fork server. Its death raises ConnectionError."""

    def __init__(self, connection: socket.socket, pid: int) -> None:
        self.socket = connection
        self.pid = self.first_pid = pid  # a server may go on in its own child
        self.is_trusted = True  # until a bot's code has run in it
        self._poller = select.poll()
        self._watcher = select.poll()
        self._poller.register(connection, select.POLLIN)
        self._watcher.register(connection, select.POLLHUP)

    @property
    def hung_up(self) -> bool:
        return bool(self._watcher.poll(0))

    def request(self, verb: bytes, pid: int = 0, *files: int) -> None:
        request = REQUEST.pack(verb, pid)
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
            raise _cannot_be_set_up(os.strerror(-number))
        return number


class Supervisor:
    """One that is `with_numpy` has imported it already, which spares each of its servers that."""

    def __init__(self, limits: Limits, with_numpy: bool = False) -> None:
        self.scratch = tempfile.mkdtemp(dir=scratch_root()) if limits.sandboxed else ""
        ours, theirs = socket.socketpair()
        with theirs:
            streams = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            arguments = (self.scratch, "numpy.random") if with_numpy else (self.scratch,)
            self.process = start_helper("supervisor", arguments, limits, **streams)
        assert self.process.stdout
        self.process.stdout.close()  # it prints nothing
        self.control = _Control(ours, self.process.pid)
        self.has_worked = False
        self.warden = Warden() if limits.sandboxed else None

    def fork_server(self) -> _Control:
        ours, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as failure:
            failure.callback(ours.close)
            self.control.request(FORK, 0, theirs.fileno())
            server = _Control(ours, self.control.answer())
            failure.pop_all()
        return server

    def end(self, server: _Control, seats: list[int]) -> None:
        try:
            self.control.request(END, server.first_pid)
            self.control.answer()
        except ConnectionError:
            for pid in seats if server.hung_up else [server.first_pid]:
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
    """Gets its seats from a fork server, which forks and ends them while a match is played."""

    def __init__(
        self, source: Source, limits: Limits, supervisor: Supervisor, preload: bool
    ) -> None:
        super().__init__(source, limits)
        self.supervisor = supervisor
        self.preload = preload
        self.server: _Control | None = None
        self.signals = Signals.FREE
        self.scratch = ""
        self.policy: Policy | None = None
        self.unanswered: deque[PipeChannel | None] = deque()  # a new seat for a FORK; None for END
        self.inmates: dict[int, Inmate] = {}  # by process id
        self.spares: deque[PipeChannel] = deque()
        self.seated: PipeChannel | None = None
        self.matches = 0

    def launch(self) -> Channel:
        try:
            if self.server is None or self.server.hung_up:
                self._start()
            while self.spares and self._has_died(self.spares[0]):
                self._discard(self.spares.popleft())
            if not self.spares:
                self._order_seats(1)
            self._take_answers()  # after which the last seat has gone, and so have its files
            if self.limits.sandboxed:
                self._end_all_but_spares()
        except ConnectionError:
            self._lose()
            if self.limits.sandboxed:
                require_room(scratch_root(), megabytes=1)
            raise ended("its process ended while starting") from None
        except Fault:
            self.close()
            raise
        self.seated = self.spares.popleft()
        self._watch(self.seated.pid)
        return self.seated

    def breach(self, channel: Channel) -> str:
        return self._inspect(channel.pid)

    def excuse_a_full_disk(self, channel: Channel) -> None:
        if channel.pid in self.inmates:
            self.inmates[channel.pid].excuse_a_full_disk()

    def look_ahead(self) -> None:
        # A spare seat must run no code of the bot's. The longer a bot stays, the more it gets.
        self.matches += 1
        if self.server and self.preload and self.matches > 1 and not self.spares:
            with contextlib.suppress(ConnectionError):  # `end` will notice
                self._order_seats(min(1 + self.matches // 8, MOST_SEATS))

    def end(self, channel: Channel, wait: bool) -> int | None:
        was_over_a_limit = channel.pid in self.inmates and self.inmates[channel.pid].breach
        self._release(channel.pid)
        if self.server is None or self.seated is not channel:
            return None
        try:
            self._request_end(self.seated)
            status = self._take_answers() if wait else None
            if self.server.hung_up:
                raise ConnectionError
        except ConnectionError:
            self._lose()
            return None
        self.seated = None
        if was_over_a_limit:  # and may have left more than its server can clear away
            self.close()
        with contextlib.suppress(ValueError):  # the bot's import has tampered with its server
            return None if status is None else os.waitstatus_to_exitcode(status)
        return None

    def close(self) -> None:
        for pid in list(self.inmates):
            self._release(pid)
        if self.server:
            server, self.server = self.server, None
            self.supervisor.end(server, [self.seated.pid] if self.seated else [])
        while self.spares:
            self.spares.pop().close()
        self.seated = None
        self.unanswered.clear()
        if self.scratch:
            remove_folder(self.scratch)
            self.scratch = ""

    def _lose(self) -> None:
        self.lost = True
        self.close()

    def _start(self) -> None:
        server = self._set_up()
        answer = self._await_import(server) if self.preload else server.answer()
        usage = Usage(server.pid)
        # A fork has none of its parent's threads, be they Python's or a native library's.
        if self.preload and (answer & SEATS_WOULD_SHARE or len(usage.threads) > 1):
            self.preload = False
            self._start()
        else:
            self.memory = private_size(server.pid)
            self.import_seconds = usage.total_cpu
            is_plain = self.preload and not answer & SETS_VARIABLES
            self.has_our_numpy = is_plain and has_mapped(server.pid, _folder_of_numpy())

    def _set_up(self) -> _Control:
        """Starts a server. It has run no code of the bot's, so any failure is the machine's."""
        if server := until_undisturbed(self._try_to_set_up):
            return server
        if self.supervisor.has_worked and self.supervisor.control.hung_up:
            raise ConnectionError  # the match is played again, under a new one
        raise _cannot_be_set_up("it ends at once")

    def _try_to_set_up(self) -> tuple[_Control | None, bool]:
        self.close()
        if self.limits.sandboxed:
            self.scratch = f"{self.supervisor.scratch}/{secret_name()}"
            Path(self.scratch).mkdir()
            self.policy = make_policy(self.source, self.limits, self.scratch)
        try:
            self.server = server = self.supervisor.fork_server()
            orders = msgspec.msgpack.encode(Orders(self.source, self.preload, self.policy))
            server.socket.sendall(ANSWER.pack(len(orders)) + orders)
            self.signals = Signals(server.answer())
        except ConnectionError:
            return None, True
        if self.signals is Signals.OWN_PROCESS_IDS:
            server.pid = next(iter(children_of(server.pid)), server.pid)
        self.supervisor.has_worked = True
        return server, False

    def _await_import(self, server: _Control) -> int:
        server.is_trusted = False
        self._watch(server.pid)
        try:
            return server.answer(Allowance(self.limits.start_time, is_start=True))
        finally:
            breach = self._inspect(server.pid)
            self._release(server.pid)
            if breach:
                raise over_limit(breach)

    def _watch(self, pid: int) -> None:
        if self.supervisor.warden and self.server and self.policy:
            self.inmates[pid] = Inmate(pid, self.server.pid, self.policy)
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
            self.server.request(FORK, 0, *theirs)
            self.unanswered += channels
        finally:
            for pipe in theirs:
                os.close(pipe)

    def _new_spare(self, theirs: list[int]) -> PipeChannel:
        """Makes the pipes of a new seat, and adds that seat's ends of them to `theirs`."""
        (stdin, requests), (replies, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
        theirs += stdin, stdout, stderr
        self.spares.append(channel := PipeChannel(requests, replies, errors))
        return channel

    def _take_answers(self) -> int | None:
        """Waits until the server has done all that it was asked, and returns its last answer."""
        assert self.server
        answer = None
        while self.unanswered:
            answer = self.server.answer()
            if seat := self.unanswered.popleft():
                seat.pid, seat.id_in_its_server = self._child_called(answer), answer
        return answer

    def _child_called(self, answer: int) -> int:
        """The id here of the server's new child. It could name any process for us to end."""
        assert self.server
        if self.signals is Signals.FREE and answer:
            return answer
        has_own_ids = self.signals is Signals.OWN_PROCESS_IDS
        for child in reversed(children_of(self.server.pid)):
            if answer == (innermost_id(child) if has_own_ids else child):
                return child
        raise ConnectionError

    def _has_died(self, spare: PipeChannel) -> bool:
        self._take_answers()
        return spare.receive(0) is not None

    def _request_end(self, seat: PipeChannel) -> None:
        assert self.server
        if not self.signals.let_it_end_its_seats:
            self._take_answers()
            self._end_all_but_spares()
        self.server.request(END, seat.id_in_its_server)
        self.unanswered.append(None)

    def _end_all_but_spares(self) -> None:
        """Ends the server's other children: a seat, its orphans, and any that it has started."""
        assert self.server
        known = {spare.pid for spare in self.spares}
        for _ in range(_MOST_SWEEPS):  # as one ends, the server may adopt another
            if not (others := set(children_of(self.server.pid)) - known):
                return
            known |= others
            for pid in others:
                end_family(pid)

    def _discard(self, spare: PipeChannel) -> None:
        spare.close()
        self._request_end(spare)
