"""The time and the memory that it takes to check a Moodle download, of 75 and of 300 students."""

import json
import os
import tempfile
import zipfile
from pathlib import Path

from common import judge, peak_of

BOTS = Path(__file__).parents[1] / "examples" / "course" / "bots" / "week-1"
KINDS = ("simple.py", "weighted", "hoarder")


def check(folder: Path, students: int) -> tuple[float, float]:
    download = folder / f"{students}.zip"
    with zipfile.ZipFile(download, "w") as archive:
        for number in range(students):
            model = BOTS / KINDS[number % len(KINDS)]
            own = f"Student {number}_{number}_assignsubmission_file"
            for file in filter(Path.is_file, model.iterdir() if model.is_dir() else [model]):
                archive.write(file, f"{own}/{file.name}")
            archive.writestr(f"{own}/report.pdf", os.urandom(2**20))
    os.environ["AVINAS_CACHE"] = str(folder / f"cache-{students}")
    seconds, peak, out = peak_of("check", "--submissions", download, "--format", "json")
    assert sum(row["fit"] for row in json.loads(out)["submissions"]) == students
    print(f"{students} students, from an empty cache: {seconds:.0f} s, {peak:.0f} MB", flush=True)
    return seconds, peak


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (few, _), (many, peak) = (check(Path(scratch), students) for students in (75, 300))
    judge("four times the students", f"{many / few:.1f} times as long", "4.4", many < 4.4 * few)
    judge("all its processes at their peak", f"{peak:.0f} MB", "1 GB", peak < 1024)
