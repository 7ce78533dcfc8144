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
    write_files,
    write_league,
)
from submitting import bot_text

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
import ctypes, fcntl, json, os, resource, signal, socket, sys, time
def c(name, *arguments):
    if (result := getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments)) < 0:
        raise OSError
    return result
def changes(attempt):  # the sandbox lets some calls seem to work
    def and_look():
        before = os.stat("{club}/note").st_ctime_ns
        time.sleep(0.02)
        attempt("{club}/note")
        if os.stat("{club}/note").st_ctime_ns == before:
            raise OSError
    return and_look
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
    times=changes(lambda file: os.utime(file, (1, 1))),
    touching=changes(os.utime),
    times_by_descriptor=changes(lambda file: os.utime(os.open(file, os.O_RDONLY), (2, 2))),
    mode=changes(lambda file: os.chmod(file, 0o755)),
    owner=changes(lambda file: os.chown(file, -1, -1)),
    truncation=changes(lambda file: os.truncate(file, 1)),
    emptying=lambda: os.open("note", os.O_RDONLY | os.O_TRUNC),
    emptying_unread=lambda: os.open("{club}/note", os.O_ACCMODE | os.O_TRUNC),
    signal=lambda: os.kill({victim}, 0),
    # pidfd_send_signal and pidfd_open, for which conda's Pythons have no functions
    signal_by_descriptor=lambda: c("syscall", 424, c("syscall", 434, {victim}, 0), 0, None, 0),
    lock=lock,
    watch=lambda: c("inotify_add_watch", ctypes.CDLL(None).inotify_init(), b"note", 0x20),
    limits=lambda: resource.prlimit({victim}, resource.RLIMIT_NOFILE, (64, 64)),
    priority=lambda: os.setpriority(os.PRIO_PROCESS, {victim}, 19),
    cores=lambda: os.sched_setaffinity({victim}, os.sched_getaffinity(0)),
    accept=accept,
    udp=lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", {port})),
    unix=lambda: socket.socket(socket.AF_UNIX).connect("{club}/stream"),
    unix_pair=lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", "{club}/datagram"),
    shared_memory=shared_memory,
)
if {has_attributes}:
    tries["attribute"] = changes(lambda file: os.setxattr(file, "user.hand", os.urandom(8)))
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
    [("process", True, 0), *(("sandbox", n, abi) for n in (True, False) for abi in (0, 1))],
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
        facts = {"victim": victim.pid, "port": udp.getsockname()[1], "club": Path.cwd()}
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


KERNELS = [(True, 0), (True, 1), (False, 1), (False, 0)]


@pytest.mark.parametrize(("namespaces", "abi"), KERNELS)
def test_all_that_a_seat_starts_ends_with_its_match(namespaces, abi):
    """Each seat leaves a process that would write in TMPDIR while the next seat is there."""
    methods = """
        def __init__(self):
            time.sleep(0.03)
            assert not (left := Path(os.environ["TMPDIR"], "left")).exists()
            if not os.fork():
                os.setsid(); os.fork() and os._exit(0)
                while True: left.touch(); time.sleep(0.005)
    """
    bot = write_bot("Mine", methods=methods)
    file = write_league(["random", bot], max_deals=1, rounds=3, seed=None)
    assert "warning" not in avinas("run", file, "--workers", 1, **kernel(namespaces, abi)).stderr
    assert_no_forfeit(matches())


def test_before_linux_6_12_a_bot_can_still_end_its_own_processes():
    pool = """
        def __init__(self):
            with multiprocessing.Pool(1) as pool:
                pool.apply_async(time.sleep, [600])
    """
    write_files({"built/bot.yaml": "build: sleep 600 & kill $!", "built/a.py": bot_text()})
    entrants = ["built", write_bot("Mine", top="import multiprocessing", methods=pool)]
    avinas("run", write_league(entrants, max_deals=1), "--workers", 1, **kernel(True, 1))
    assert_no_forfeit(matches())


@pytest.mark.parametrize(("namespaces", "abi"), KERNELS)
def test_a_program_cannot_end_its_server_to_have_the_match_begun_anew(namespaces, abi):
    kill = """
import contextlib, os
for number in (2, 15, 9):
    with contextlib.suppress(OSError): os.kill(os.getppid(), number)
"""
    write_files({"p.py": f"{kill}PLACE = 0{PROGRAM}"})
    file = write_league(["random", {"command": [sys.executable, "p.py"]}], max_deals=1)
    avinas("run", file, "--workers", 1, **kernel(namespaces, abi))
    assert_no_forfeit(matches())


@pytest.mark.parametrize("namespaces", [True, False])
def test_a_build_changes_no_mode_outside_its_folder(namespaces):
    Path("note").touch(0o600)
    write_files(
        {
            "built/bot.yaml": f"build: chmod 777 {Path('note').resolve()}; true",
            "built/a.py": bot_text(),
        }
    )
    avinas("match", "./built", "random", "--max-deals", 1, **kernel(namespaces, 0))
    assert Path("note").stat().st_mode & 0o777 == 0o600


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
