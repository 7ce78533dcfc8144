"""Makes `os.path.exists` deny the files of /proc and /sys that the sandbox lets nobody read.

Libraries such as threadpoolctl and joblib, and so scikit-learn, ask whether such a file exists, and
then expect to read it. They do well without it. Landlock can refuse a file but cannot hide it.

Any Python runs this file as it starts in the sandbox, so it imports nothing of avinas.
"""

import os


def hide_unreadable_system_files() -> None:
    really_exists = os.path.exists

    def exists(path: "int | str | bytes | os.PathLike[str] | os.PathLike[bytes]") -> bool:
        if isinstance(path, str) and path.startswith(("/proc/", "/sys/")):
            try:
                os.close(os.open(path, os.O_RDONLY))
            except (OSError, ValueError):
                return False
        return really_exists(path)

    os.path.exists = exists


if __name__ == "sitecustomize":
    hide_unreadable_system_files()
