"""Who handed in what at any other course site, by the tournament file's pattern for its names."""

import re
from collections import defaultdict
from datetime import datetime

from avinas_cli.entrants.course.sites import OLDER, HandIn, Sorted
from avinas_cli.entrants.submissions.downloads import Item
from avinas_cli.entrants.submissions.uploads import Upload
from avinas_cli.errors import InputError, clip, suggest
from avinas_cli.game.seeds import normalise

_GROUPS = ("student", "name", "attempt", "file")


def read_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(text, re.S)
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(f"file_names is no regular expression: {error}", "mend it") from None
    for group in sorted(pattern.groupindex.keys() - _GROUPS):
        raise InputError(f"file_names has a group {clip(group)!r}", suggest(group, _GROUPS))
    if "student" not in pattern.groupindex:
        raise InputError("file_names does not say whose file it is", "add (?P<student>...) to it")
    return pattern


def sort_by_pattern(items: list[Item], pattern: re.Pattern[str]) -> Sorted:
    """All the files of a student's latest attempt are one submission."""
    found = Sorted()
    students: defaultdict[str, list[tuple[Item, dict[str, str]]]] = defaultdict(list)
    for item in items:
        if (named := pattern.fullmatch(normalise(item.name))) and named["student"]:
            students[named["student"]].append(
                (item, dict.fromkeys(_GROUPS, "") | named.groupdict(""))
            )
        else:
            found.others.append(item)
    if items and not students:
        problem = f"file_names fits none of its names, such as {clip(items[0].name, 200)!r}"
        raise InputError(problem, "make it match a whole name")
    for student, own in students.items():
        attempts = {parts["attempt"] for _, parts in own}
        latest = max(attempts, key=_moment) if len(attempts) > 1 else min(attempts)
        found.ignored |= {item.name: OLDER for item, parts in own if parts["attempt"] != latest}
        own = [(item, parts) for item, parts in own if parts["attempt"] == latest]
        upload = Upload(tuple((item, parts["file"] or item.name) for item, parts in own))
        name = own[0][1]["name"] or student
        found.hand_ins.append(HandIn(name, upload, {"student": student}, (student,)))
    return found


def _moment(attempt: str) -> tuple[int, ...]:
    """Puts attempts in order: counts, dates that begin with the year, or Brightspace's dates."""
    if re.fullmatch(r"\d{1,20}|\d{4}\D[\d\W_T]{1,40}", attempt):
        return tuple(map(int, re.findall(r"\d+", attempt)))
    try:
        padded = re.sub(r" (\d{3}) ", r" 0\1 ", attempt.replace(":", ""))
        return tuple(datetime.strptime(padded, "%b %d, %Y %I%M %p").timetuple())
    except ValueError:
        problem = f"it cannot be told whether the attempt {clip(attempt)!r} is the latest"
        raise InputError(problem, "download only each student's last attempt") from None
