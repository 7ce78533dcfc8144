"""The sandbox on several kernels. Each attempt is on the test's own files and processes."""

import errno
import json
import os
import resource
import socket
import sys
from pathlib import Path

import pytest
from helpers import (
    PROGRAM,
    assert_no_forfeit,
    avinas,
    matches,
    needs_sandbox,
    older_landlock,
    outputs,
    play,
    running,
    write_bot,
    write_league,
)

pytestmark = needs_sandbox


def refuse_namespaces():
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "unshare")
    rules.load()


def kernel(namespaces, abi):
    """How to run avinas as if on such a kernel."""
    options = {} if namespaces else {"preexec_fn": refuse_namespaces}
    if abi:
        options["env"] = older_landlock(abi)
    return options


SIGNALLER = """
import ctypes, fcntl, json, os, resource, socket, sys
def c(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError
def accept():
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        listener.listen()
def shared_memory():
    number = ctypes.CDLL(None).shmget(0, 4096, 0o600)
    c("shmctl", number, 0, None)
def lock():
    with open("note") as first, open("note") as second:
        fcntl.flock(first, fcntl.LOCK_EX)
        try:
            fcntl.flock(second, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
    raise OSError("the lock told nothing")
tries = dict(
    times=lambda: os.utime("note", (1, 1)),
    times_by_descriptor=lambda: os.utime(os.open("note", os.O_RDONLY), (2, 2)),
    mode=lambda: os.chmod("note", 0o755),
    owner=lambda: os.chown("note", -1, -1),
    lock=lock,
    watch=lambda: c("inotify_add_watch", ctypes.CDLL(None).inotify_init(), b"note", 0x20),
    limits=lambda: resource.prlimit({victim}, resource.RLIMIT_NOFILE, (64, 64)),
    priority=lambda: os.setpriority(os.PRIO_PROCESS, {victim}, 19),
    cores=lambda: os.sched_setaffinity({victim}, os.sched_getaffinity(0)),
    accept=accept,
    udp=lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", {port})),
    unix=lambda: socket.socket(socket.AF_UNIX).connect("stream"),
    unix_pair=lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", "datagram"),
    shared_memory=shared_memory,
)
if {has_attributes}:
    tries["attribute"] = lambda: os.setxattr("note", "user.hand", b"QC")
done = dict.fromkeys(tries, True)
for name, attempt in tries.items():
    try:
        attempt()
    except OSError:
        done[name] = False
"""


def has_attributes():
    try:
        os.setxattr(".", "user.probe", b"")
    except OSError:
        return False
    return True


@pytest.mark.parametrize(
    ("level", "namespaces", "abi"),
    [("process", True, 0), *(("sandbox", n, abi) for n in (True, False) for abi in (0, 4))],
)
def test_what_landlock_does_not_govern(level, namespaces, abi):
    Path("note").touch()
    before = Path("note").stat()
    with (
        running("sleep", 60) as victim,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as stream,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
    ):
        udp.bind(("127.0.0.1", 0))
        stream.bind("stream")
        stream.listen(100)
        datagram.bind("datagram")
        facts = {"victim": victim.pid, "port": udp.getsockname()[1]}
        code = SIGNALLER.format(**facts, has_attributes=has_attributes())
        report = "print(json.dumps(done), file=sys.stderr)"
        Path("program.py").write_text(f"{code}{report}\nPLACE = 0{PROGRAM}")
        # Once as the bot is imported, and once as a program.
        bots = write_bot("Mine", top=code, methods=f"def __init__(self): {report}")
        seats = (bots, f"cmd:{sys.executable} program.py", "random", "random")
        flags = ("--isolation", level, "--max-deals", 1)
        printed = avinas("match", *seats, *flags, **kernel(namespaces, abi)).stderr
        limit = resource.prlimit(victim.pid, resource.RLIMIT_NOFILE)
    reports = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    assert len(reports) == 2
    for done in reports:
        assert done == dict.fromkeys(done, level == "process")
    untouched = Path("note").stat().st_ctime_ns == before.st_ctime_ns and limit != (64, 64)
    assert untouched == (level == "sandbox")


def test_run_warns_of_what_the_kernel_cannot_enforce():
    words, namespaces, abi = "cannot stop a bot from signalling", True, 4
    file = write_league(["random", write_bot("Mine")], isolation="sandbox", max_deals=1)
    assert words in avinas("run", file, "--workers", 1, **kernel(namespaces, abi)).stderr
    assert_no_forfeit(matches())
    assert "warning: on this" not in avinas("run", file, "--fresh", "--isolation", "process").stderr


def test_shared_memory_is_each_seat_s_own_or_else_the_sandbox_is_named():
    methods = """
        def __init__(self):
            self.lock = multiprocessing.Lock()
            assert len(os.listdir("/dev/shm")) == (multiprocessing.get_start_method() != "fork")
            Path("/dev/shm/hand").touch()
    """
    bot = write_bot("Mine", top="import multiprocessing", methods=methods)
    assert_no_forfeit(play(["random", bot], isolation="sandbox", max_deals=1))
    avinas("run", "league.yaml", "--fresh", **kernel(False, 0))
    assert "the sandbox has shared memory only if" in outputs()
