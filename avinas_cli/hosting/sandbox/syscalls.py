"""The seccomp filter: it refuses the system calls that Landlock does not govern. Linux only."""

import errno
import tempfile
from functools import cache

# A file's times, mode, owner and attributes can carry a hand to a partner.
_ON_ATTRIBUTES = (
    "utime utimes futimesat utimensat utimensat_time64 chmod fchmod fchmodat chown chown32 fchown"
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
    " io_uring_setup io_uring_enter io_uring_register bpf perf_event_open syslog setns open_tree"
    " fsopen fspick mount_setattr ptrace process_vm_readv process_vm_writev process_madvise"
    " pidfd_getfd move_pages migrate_pages"
)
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


@cache
def syscall_filter(for_building: bool = False) -> bytes:
    """A BPF program, made by libseccomp. Raises RuntimeError if that is not installed."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)

    def answer(error: int, call: str | int, *conditions: object) -> None:
        rules.add_rule(seccomp.ERRNO(error), call, *conditions)

    def other_than(argument: int, value: int) -> object:
        return seccomp.Arg(argument, seccomp.NE, value)

    def equal(argument: int, value: int, mask: int = 0xFFFFFFFF) -> object:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)  # the kernel reads 32 bits

    for call in _ON_ATTRIBUTES.split():  # linkers give up unless these seem to work
        answer(0 if for_building else errno.EPERM, call)
    for call in _FORBIDDEN.split():
        answer(errno.EPERM, call)
    for call in _ON_A_PROCESS.split():
        answer(errno.EPERM, call, other_than(0, 0))
    for call, one_process in _ON_A_KIND_OF_TARGET.items():
        answer(errno.EPERM, call, other_than(0, one_process))
        answer(errno.EPERM, call, other_than(1, 0))
    for call in _ABOUT_A_PROCESS.split():
        answer(errno.ENOSYS, call, other_than(0, 0))
    for number in _RECENT:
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
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()
