"""Removing, repeating or editing what a league's folder stores is noticed."""

import json
import resource
import shutil
from pathlib import Path

import pytest
from helpers import OUT, avinas, needs_sandbox, play, refusal, working_in, write_files, write_league
from submitting import bot_text

from avinas_cli import audit_logs

pytestmark = needs_sandbox

FORMS = ("league", "season", "knockout")


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    """An aliased league, season and knockout, each with a replayed match and a void one."""
    folder = tmp_path_factory.mktemp("ruled")
    with working_in(folder):
        write_files({"inbox/a.py": bot_text(), "roster.csv": "submission,alias\na,Aspen\n"})
        for form in FORMS:
            more = {"schedule": form, "rounds": 3} if form == "knockout" else {}
            entrants = [{"bot": "liar", "options": {"rate": 0}}]
            settings = {"submissions": "inbox", "roster": "roster.csv", "max_deals": 2, **more}
            file = write_league(entrants, f"{form}.yaml", seed=None, ram_value=1, **settings)
            avinas("season" if form == "season" else "run", file, "--out", form)
            avinas("rule", form, "--replay", "Aspen~liar/1/1", "--reason", "Appeal")
            avinas("rule", form, "--void", "Aspen~liar/1/2", "--reason", "Appeal")
            if form == "knockout":
                avinas("run", file, "--out", form, "--resume")
    return folder


def edited(*path, to=None):
    """With no `to`, the value is removed."""

    def edit(file):
        document = holder = json.loads(file.read_text())
        for key in path[:-1]:
            holder = holder[key]
        if to is None:
            del holder[path[-1]]
        elif to is REPEATED:
            holder.append(holder[path[-1]])
        else:
            holder[path[-1]] = to
        file.write_text(json.dumps(document))

    return edit


def rewritten(change):
    return lambda file: file.write_text(change(file.read_text()))


REPEATED = object()
DEEP = rewritten(lambda text: text.replace("{", '{"x": ' + "[" * 301 + "]" * 301 + ",", 1))
TO_ANY_FILE = [Path.unlink, rewritten(lambda text: ""), rewritten(lambda text: text * 2), DEEP]
OF_A_MANIFEST = [
    (("entrants", 0), None),
    (("entrants", 0), REPEATED),
    (("entrants", 0, "name"), "other"),
    (("max_deals",), 3),
    (("rank_by",), "elo"),
]
OF_A_COMPETITION = [
    *((("league", *path), to) for path, to in OF_A_MANIFEST),
    (("league", "entrants", 0, "bots", 0, "options"), {"rate": 1}),
    (("league", "entrants", 0, "bots", 0, "bot"), "expert"),
    (("league", "entrants", 1, "bots", 0, "source_sha256"), "0" * 64),
    (("stages", 0), None),
    (("stages", 0), REPEATED),
    (("stages", 0, "seal"), "0" * 64),
]
EDITS = {
    "matches.jsonl": [rewritten(lambda text: text.partition("\n")[2])],
    "ruling-1.jsonl": [rewritten(lambda text: text.replace("liar/1/1", "liar/1/2"))],
    "league.json": [edited(*path, to=to) for path, to in [*OF_A_MANIFEST, (("seed",), "x")]],
    "competition.json": [edited(*path, to=to) for path, to in OF_A_COMPETITION],
    "rulings.json": [
        *(edited("rulings", at) for at in (0, 1)),
        edited("rulings", 1, to=REPEATED),
        edited("rulings", 1, "reason", to="Another"),
        edited("rulings", 1, "match", to="Aspen~liar/9/1"),
    ],
    "standings.json": [
        edited("standings", 0),
        edited("standings", 0, "place"),
        edited("warning", to="Aspen cheated"),
        edited("standings", 0, to=REPEATED),
        *(edited("standings", 0, key, to=77) for key in ("wins", "elo", "rank", "money")),
    ],
    "register.json": [
        edited(0),
        edited(0, to=REPEATED),
        edited(0, "name", to="Birch"),
        edited(0, "submission", to="b"),
    ],
    "a.py": [],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_change_to_every_stored_file_is_noticed(ruled, form):
    def is_clean():
        return audit_logs(form, on_damage=lambda _: None).clean

    shutil.copytree(ruled / form, form)
    assert is_clean()
    files = [file for file in Path(form).rglob("*") if file.is_file()]
    assert {file.name for file in files} - EDITS.keys() <= {".lock", "timing.json"}
    unnoticed = []
    for file in (file for file in files if file.name in EDITS):
        original = file.read_bytes()
        for number, change in enumerate([*TO_ANY_FILE, *EDITS[file.name]]):
            change(file)
            if (not file.exists() or file.read_bytes() != original) and is_clean():
                unnoticed.append((str(file), number))
            file.write_bytes(original)
    assert unnoticed == []


@pytest.mark.parametrize("form", FORMS)
def test_losing_the_rulings_lifts_none_of_them(ruled, form):
    shutil.copytree(ruled / form, form)
    Path(form, "rulings.json").unlink()
    for _ in ("by the standings", "by the match that was played again"):
        assert "rulings.json: it has gone" in refusal("standings", form)
        assert "INCOMPLETE" in avinas("audit", form, code=2).stdout
        Path(form, "standings.json").unlink(missing_ok=True)


def test_a_copy_with_none_of_the_private_files_is_clean(ruled):
    private = shutil.ignore_patterns("timing.json", "register.json", "kept-bots", "standings.json")
    shutil.copytree(ruled / "season", "copy", ignore=private)
    assert "clean." in avinas("audit", "copy").stdout


def test_a_folder_with_no_league_json_is_not_plainly_clean():
    play(["random", "greedy"], max_deals=1)
    (OUT / "league.json").unlink()
    assert "league.json: it has gone" in avinas("audit", OUT, code=2).stderr
    Path("alone").mkdir()
    shutil.copy(OUT / "matches.jsonl", "alone")
    assert "against no schedule" in avinas("audit", "alone").stdout
    assert "note" not in avinas("audit", "alone/matches.jsonl").stdout


@pytest.mark.parametrize("most_bytes", [100, 700, 1500])
def test_a_ruling_is_made_wholly_or_not_at_all(most_bytes):
    def stored():
        return {file: file.read_bytes() for file in OUT.iterdir()}

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    play(["random", "greedy"], max_deals=1)
    avinas("report", OUT)
    before = stored()
    ruling = ("rule", OUT, "--replay", "greedy~random/1/1", "--reason", "Long. " * 100)
    assert "no ruling was made" in refusal(*ruling, preexec_fn=small_disk)
    assert stored() == before


@pytest.mark.parametrize(
    ("words", "mine"),
    [
        (("season", "league.yaml", "--out", "."), "standings.json"),
        (("season", "league.yaml", "--out", "."), "register.json"),
        (("match", "random", "greedy", "--log", "one"), "one.output.txt"),
        (("match", "random", "greedy", "--log", "one"), "one.bots.json"),
        (("rule", OUT, "--replay", "greedy~random/1/1", "--reason", "x"), OUT / "ruling-1.jsonl"),
    ],
)
def test_no_command_overwrites_a_file_that_is_not_its_own(words, mine):
    play(["random", "greedy"], max_deals=1)
    Path(mine).write_text('{"mine": "precious"}')
    assert "--resume" not in refusal(*words)
    assert "precious" in Path(mine).read_text()
