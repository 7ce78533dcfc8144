"""Packs examples/course/bots as Moodle and Canvas would hand them over, with their rosters."""

import csv
import io
import zipfile
from pathlib import Path

COURSE = Path(__file__).parents[1] / "examples" / "course"
STUDENTS = {  # by the bot that each hands in
    "simple": "Student One",
    "duplicate": "Student Two",
    "weighted": "Student Three",
    "needy": "Student Four",
    "hoarder": "Student Five",
    "compiled": "Studentė Šešta",
    "scripted": "Student Seven",
    "misspelt": "Student Eight",
    "sluggish": "Student Nine",
    "fragile": "Student Ten",
    "borrowed": "Student Eleven",
    "absent": "Student Twelve",
}
LATE = "fragile"
TYPED = b"<p>My bot is not ready yet.</p>"


def zipped(files: dict[str, bytes]) -> bytes:
    """With no dates, so that the same files give the same zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def upload(bot: str, week: int) -> tuple[str, bytes] | None:
    """A file goes as it is, and a folder as a zip."""
    for path in (COURSE / "bots" / f"week-{week}").glob(f"{bot}*"):
        if path.is_file():
            return "bot.py", path.read_bytes()
        files = [one for one in path.rglob("*") if one.is_file() and one.suffix != ".pyc"]
        inner = {f"code/{one.relative_to(path).as_posix()}": one.read_bytes() for one in files}
        return "bot.zip", zipped({**inner, "report.pdf": b"%PDF-1.4\n"})
    return None


def moodle(week: int) -> dict[str, bytes]:
    files = {}
    for number, (bot, student) in enumerate(STUDENTS.items(), 4101):
        if handed_in := upload(bot, week) or upload(bot, 1):
            files[f"{student}_{number}_assignsubmission_file/{handed_in[0]}"] = handed_in[1]
        else:
            files[f"{student}_{number}_assignsubmission_onlinetext/onlinetext.html"] = TYPED
    return files


def canvas(week: int) -> dict[str, bytes]:
    files = {}
    for number, (bot, student) in enumerate(STUDENTS.items(), 7101):
        author = "".join(reversed(student.lower().split())) + ("_LATE" if bot == LATE else "")
        again = upload(bot, week) if week > 1 and upload(bot, 1) else None
        if handed_in := upload(bot, week) or upload(bot, 1):
            name = handed_in[0].replace(".", "-1.") if again else handed_in[0]
            files[f"{author}_{number}_{number + (90_000 if again else 80_000)}_{name}"] = handed_in[
                1
            ]
        else:
            files[f"{author}_{number}_text.html"] = TYPED
    return files


def save_rows(file: Path, rows: list[list[object]]) -> None:
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows(rows)


def main() -> None:
    for site in (moodle, canvas):
        (COURSE / site.__name__).mkdir(exist_ok=True)
        for week in (1, 2):
            (COURSE / site.__name__ / f"week-{week}.zip").write_bytes(zipped(site(week)))
    sheet: list[list[object]] = [["Identifier", "Full name", "Email address", "Grade"]]
    book: list[list[object]] = [["Student", "ID", "SIS Login ID", "Section", "Bot (51)"]]
    book.append(["    Points Possible", "", "", "", "10.00"])
    for at, student in enumerate(STUDENTS.values(), 1):
        sheet.append([f"Participant {4100 + at}", student, f"s{at}@example.edu", ""])
        book.append([", ".join(reversed(student.split())), 7100 + at, f"s{at}", "Avinas", ""])
    save_rows(COURSE / "moodle" / "grading-sheet.csv", sheet)
    save_rows(COURSE / "canvas" / "gradebook.csv", book)


if __name__ == "__main__":
    main()
