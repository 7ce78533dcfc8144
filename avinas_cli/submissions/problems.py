"""What is wrong with a submission, written for its author."""

import re

from avinas_cli.errors import InputError


class Unfit(InputError):
    """`file` is named from the top of the submission."""

    def __init__(self, problem: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(f"{file}{f':{line}' if line else ''}: {problem}" if file else problem)
        self.problem, self.file, self.line = problem, file, line


def place_in(text: str) -> tuple[str | None, int | None]:
    """The author's own file and line that a traceback, a compiler or a message names."""
    in_python = re.findall(r'File "([^"/<][^"]*)", line (\d+)', text)[-1:]
    in_python += re.findall(r"\(([^(),]+), line (\d+)\)", text)[:1]
    others = re.findall(r"(?<![\w/.:-])(\w[\w./-]*\.\w+):(\d+)", text)
    return next(((file, int(line)) for file, line in (*in_python, *others)), (None, None))
