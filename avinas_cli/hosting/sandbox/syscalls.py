"""The seccomp filters: they refuse the system calls that Landlock does not govern. Linux only."""

import errno
import os
from functools import cache
from typing import Any

from msgspec import Struct

# A file's times, mode, owner and attributes can carry a hand to a partner.
_ON_ATTRIBUTES = (
    "utime utimes futimesat chmod fchmod fchmodat chown chown32 fchown"
    " fchown32 lchown lchown32 fchownat setxattr lsetxattr fsetxattr removexattr lremovexattr"
    " fremovexattr"
)
_FORBIDDEN = (
    # So can watching a file being opened, and whatever has a name outside the file system.
    "inotify_add_watch fanotify_init shmget shmat shmctl semget semop semtimedop semctl msgget"
    " msgsnd msgrcv msgctl mq_open mq_unlink add_key request_key keyctl"
    # A pair of sockets is all that a process needs to talk to its own children.
    " socket bind connect listen"
    # These do other calls' work unseen, or reach into the kernel and other processes.
    " bpf perf_event_open syslog setns ptrace process_vm_readv process_vm_writev move_pages"
    " migrate_pages"
)
# Since Linux 5.1 a new call has one number on every processor, which any libseccomp takes.
_FORBIDDEN_BY_NUMBER = {
    **{"io_uring_setup": 425, "io_uring_enter": 426, "io_uring_register": 427, "open_tree": 428},
    **{"fsopen": 430, "fspick": 433, "pidfd_getfd": 438, "process_madvise": 440},
    "mount_setattr": 442,
}
_OPENAT2, _PIDFD_SEND_SIGNAL = 437, 424
_SIGNALLING = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
# Each may name only the caller, which is process 0.
_ON_A_PROCESS = "prlimit64 sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
_ON_A_KIND_OF_TARGET = {"setpriority": 0, "getpriority": 0, "ioprio_set": 1, "ioprio_get": 1}
# glibc's threads cannot do without these, unless the kernel seems to lack them.
_ABOUT_A_PROCESS = "sched_getaffinity sched_getattr"
# From Linux 6.5 on, among them new ways to set a file's attributes. Callers fall back on the old.
_RECENT = range(451, 512)

_LOCKING = (6, 7, 13, 14, 37, 38)  # fcntl's F_SETLK and F_SETLKW, in their three forms
_MARKING = (1024, 1026, 1036)  # its F_SETLEASE, F_NOTIFY and F_SET_RW_HINT
_FILE_SYSTEM_IOCTLS = (*b"fvXr", 0x94, 0xF5)  # by their type byte
_UNIX, _DATAGRAM, _RAW = 1, 2, 3
_SET_OWNER = {"fcntl": (8, 15), "fcntl64": (8, 15), "ioctl": (0x8901, 0x8902)}  # of a file's SIGIO
_ACCESS_MODE = 3  # as a mode in itself, it opens a file with no right that Landlock would check


class Filters(Struct, frozen=True):
    """The seccomp filters, as BPF programs that libseccomp has made."""

    usual: bytes
    on_attributes: bytes  # for where a file's mode or times could really be changed
    on_signals: bytes  # for where nothing else keeps a signal inside the sandbox


class _Rules:
    def __init__(self) -> None:
        import pyseccomp

        self.seccomp: Any = pyseccomp
        self.rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)

    def answer(self, error: int, call: str | int, *conditions: object) -> None:
        self.rules.add_rule(self.seccomp.ERRNO(error), call, *conditions)

    def other_than(self, argument: int, value: int) -> object:
        return self.seccomp.Arg(argument, self.seccomp.NE, value)

    def equal(self, argument: int, value: int, mask: int = 0xFFFFFFFF) -> object:
        """The kernel reads only 32 bits of these arguments."""
        return self.seccomp.Arg(argument, self.seccomp.MASKED_EQ, mask, value)

    def program(self) -> bytes:
        # No full disk can stop a pipe, and conda's Pythons have no `os.memfd_create`.
        reading, writing = os.pipe()
        with os.fdopen(reading, "rb") as exported:
            with os.fdopen(writing, "wb") as pipe:
                self.rules.export_bpf(pipe)
            return exported.read()


@cache
def syscall_filters(landlock_governs_truncation: bool) -> Filters:
    """Builds the seccomp filters.

    Raises RuntimeError with no libseccomp, and other errors with one that is too old.
    """
    on_attributes, on_signals = _Rules(), _Rules()
    for call in _ON_ATTRIBUTES.split():  # linkers and `shutil.copy` give up unless these succeed
        on_attributes.answer(0, call)
    for call in ("utimensat", "utimensat_time64"):
        by_name, to_now = on_attributes.other_than(1, 0), on_attributes.equal(2, 0, 2**64 - 1)
        on_attributes.answer(errno.EPERM, call, by_name, to_now)  # or `Path.touch` makes no file
        on_attributes.answer(0, call, on_attributes.equal(1, 0, 2**64 - 1))
        on_attributes.answer(0, call, by_name, on_attributes.other_than(2, 0))
    for call in _SIGNALLING.split():
        on_signals.answer(errno.EPERM, call)
    on_signals.answer(errno.EPERM, _PIDFD_SEND_SIGNAL)
    for call, commands in _SET_OWNER.items():
        for command in commands:
            on_signals.answer(errno.EPERM, call, on_signals.equal(1, command))
    usual = _usual_rules()
    for call, flags in (("open", 1), ("openat", 2)):
        usual.answer(errno.EACCES, call, usual.equal(flags, _ACCESS_MODE, _ACCESS_MODE))
        if not landlock_governs_truncation:  # even a file that is opened to be read is emptied
            usual.answer(
                errno.EACCES, call, usual.equal(flags, os.O_TRUNC, os.O_TRUNC | _ACCESS_MODE)
            )
    for call in () if landlock_governs_truncation else ("truncate", "truncate64"):
        usual.answer(errno.EACCES, call)
    return Filters(usual.program(), on_attributes.program(), on_signals.program())


def _usual_rules() -> _Rules:
    rules = _Rules()
    answer, other_than, equal = rules.answer, rules.other_than, rules.equal
    for call in _FORBIDDEN.split():
        answer(errno.EPERM, call)
    for number in _FORBIDDEN_BY_NUMBER.values():
        answer(errno.EPERM, number)
    for call in _ON_A_PROCESS.split():
        answer(errno.EPERM, call, other_than(0, 0))
    for call, one_process in _ON_A_KIND_OF_TARGET.items():
        answer(errno.EPERM, call, other_than(0, one_process))
        answer(errno.EPERM, call, other_than(1, 0))
    for call in _ABOUT_A_PROCESS.split():
        answer(errno.ENOSYS, call, other_than(0, 0))
    for number in (_OPENAT2, *_RECENT):  # no filter can see the flags of the first
        answer(errno.ENOSYS, number)
    answer(errno.EPERM, "socketpair", other_than(0, _UNIX))
    for kind in (_DATAGRAM, _RAW):  # which can send to any address
        answer(errno.EPERM, "socketpair", equal(1, kind, 0xF))
    for kind in _FILE_SYSTEM_IOCTLS:
        answer(errno.ENOTTY, "ioctl", equal(1, kind << 8, 0xFF00))
    # Locks succeed and lock nothing, since SQLite and HDF5 take one even to read.
    answer(0, "flock")
    for call in ("fcntl", "fcntl64"):
        for command in (*_LOCKING, *_MARKING):
            answer(errno.EPERM if command in _MARKING else 0, call, equal(1, command))
    return rules
