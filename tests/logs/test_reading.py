import gzip
import json
import re
import shutil
from pathlib import Path

import jsonschema
import msgspec
import pytest
import yaml
from helpers import DATA, ROOT, as_json, avinas, matches, write_log

from avinas_cli.audit.match_audit import MatchAudit
from avinas_cli.game.match import Scorekeeper
from avinas_cli.game.recording import record_deal
from avinas_cli.logs.reading import read_log
from avinas_cli.logs.replay import dealt_cards, replay_deal
from avinas_cli.results.manifest import read_manifest
from avinas_cli.results.open_results import open_results

CLEAN = (DATA / "false-bids.jsonl").read_text()
RECORDS = matches(DATA / "false-bids.jsonl")


def respelled(change):
    return re.sub(r'(?<=[" ])[789TJQKA][CSHD](?=[" ])', lambda card: change(card[0]), CLEAN)


SHAPES = {
    "pretty": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "unindented": "\n".join(json.dumps(record, indent=0) for record in RECORDS),
    "sorted keys": "\n".join(json.dumps(record, sort_keys=True) for record in RECORDS),
    "array": json.dumps(RECORDS),
    "pretty array": json.dumps(RECORDS, indent="\t").replace("\n", "\r\n"),
    "array of lines": "[\n" + ",\n".join(CLEAN.splitlines()) + "\n]\n",
    "joined": CLEAN.replace("\n", ""),
    "bom": "\ufeff" + CLEAN,
    "a bom for each file joined": "".join(f"\ufeff{line}\n" for line in CLEAN.splitlines()),
    "crlf and blank lines": "\r\n" + CLEAN.replace("\n", "\r\n  \r\n"),
    "10h": respelled(lambda card: card.replace("T", "10").lower()),
    "symbols": respelled(lambda card: card[0] + "♣♠♥♦"["CSHD".index(card[1])]),
    "lower-case seats": re.sub(r'"([NESW]|NS|EW|[CHD])"', lambda seat: seat[0].lower(), CLEAN),
    "decimal points": CLEAN.replace(":200,", ":200.0,"),
    **{
        f"{key} alone in capitals": CLEAN.replace(f'"{key}":', f'"{key.upper()}":')
        for key in ("seed", "bids", "knocks", "tricks", "stopped_by", "offender", "pips", "rams")
    },
    "odd unknown keys": CLEAN.replace('"dealer"', '"note":{"a":1e999,"A":2},"dealer"'),
    "unknown keys": CLEAN.replace('"dealer"', '"note":{"a":["}{"]},"dealer"'),
}


def read(file):
    damage = []
    return [entry.record for entry in open_results(Path(file)).records(damage.append)], damage


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_shape_gives_the_clean_records(shape, pack):
    Path("log").write_bytes(pack(SHAPES[shape].encode()))
    assert read("log") == read(DATA / "false-bids.jsonl")


def test_an_array_on_one_line_may_be_longer_than_any_record():
    Path("log").write_text(json.dumps(RECORDS * 110))
    records, damage = read("log")
    assert (len(records), damage) == (110 * len(RECORDS), [])


def test_stdin_even_gzipped():
    Path("log.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with Path("log.gz").open() as stdin:
        assert as_json("audit", "-", stdin=stdin, code=1)["matches"] == len(RECORDS)


def test_what_we_would_write_is_what_the_vectors_hold():
    for entry in (*read_log(DATA / "honest.jsonl"), *read_log(DATA / "false-bids.jsonl")):
        keeper = Scorekeeper(entry.record.terms)
        for number, recorded in enumerate(entry.record.deals):
            deal = keeper.next_deal(dealt_cards(recorded.hands))
            replay_deal(deal, recorded)
            entry.record.deals[number] = record_deal(deal, keeper.settle(deal))
        line = entry.file.read_bytes().splitlines()[entry.line - 1]
        assert msgspec.json.encode(entry.record) == line


DAMAGE = {
    "cut in a string": lambda line: line[: line.index(b'"hands"') + 20],
    "cut after a comma": lambda line: line[: line.index(b'"hands"')],
    "words": lambda line: b"Traceback (most recent call last)",
    "not an object": lambda line: b"[1, 2]",
    "an empty array": lambda line: b"[]",
    "another object": lambda line: b'{"a": 1}',
    "one key twice": lambda line: line[:-1] + b',"ID":"other"}',
    "no card": lambda line: line.replace(b"QC", b"ZZ"),
    "not utf-8": lambda line: line.replace(b"alpha", b"\xff"),
    "deep": lambda line: line[:-1] + b',"x":' + b"[" * 200_000 + b"]" * 200_000 + b"}",
    "huge": lambda line: line[:-1] + b',"x":"' + b"x" * 17 * 2**20 + b'"}',
}


@pytest.mark.parametrize("kind", DAMAGE)
@pytest.mark.parametrize("number", [1, 3, len(RECORDS)])
def test_a_damaged_line_is_named_and_the_rest_is_read(kind, number):
    lines = CLEAN.encode().splitlines()
    lines[number - 1] = DAMAGE[kind](lines[number - 1])
    Path("log").write_bytes(b"\n".join(lines) + b"\n")
    records, damage = read("log")
    assert [problem.line for problem in damage] == [number]
    assert len(records) == len(RECORDS) - 1


def test_an_audit_of_a_damaged_log_goes_on_and_exits_with_2():
    write_log([RECORDS[0], {**RECORDS[1], "format": "avinas-match/2"}, RECORDS[2]])
    done = avinas("audit", "log.jsonl", code=2)
    assert re.fullmatch(r"error: log.jsonl:2: the format is avinas-match/2.*\n", done.stderr)
    assert "log.jsonl:3: false-bid" in done.stdout
    assert "INCOMPLETE" in done.stdout


@pytest.mark.parametrize(
    "content",
    [
        *(b"", b"\n\n", b"[]", CLEAN.encode("utf-16"), gzip.compress(CLEAN.encode())[:-20]),
        *(SHAPES["array"][:-1].encode(), SHAPES["pretty"][:-1].encode()),
    ],
    ids=["empty", "blank", "empty array", "utf-16", "cut gzip", "cut array", "cut record"],
)
def test_what_cannot_be_read_in_full_is_damage(content):
    Path("log").write_bytes(content)
    assert len(read("log")[1]) == 1


@pytest.mark.parametrize("command", ["audit", "standings", "replay", "report", "analyze"])
def test_a_folder_with_no_log_is_never_clean(command):
    done = avinas(command, ".", code=2)
    assert "no such log" in done.stderr
    assert "clean" not in done.stdout


def test_the_schemas_accept_real_files_and_refuse_wrong_ones(league):
    schemas = json.loads(avinas("schema").stdout)
    assert json.loads(avinas("schema", "log").stdout) == schemas["log"]
    log, tournament = (jsonschema.Draft202012Validator(schemas[k]) for k in ("log", "tournament"))
    for record in (*RECORDS[:3], *matches(league)[:3]):
        log.validate(record)
    for file in (ROOT / "tournaments").glob("*.yaml"):
        tournament.validate(yaml.safe_load(file.read_bytes()))
    assert not log.is_valid({**RECORDS[0], "rules": "skat"})
    assert not tournament.is_valid({"entrants": ["a", "b"], "round": 3})


def test_a_wrong_seed_is_found_under_any_spelling_of_its_key(league):
    match = matches(league)[0]
    write_log([{"Seed": match.pop("seed")[::-1], **match}])
    assert "wrong-deal" in avinas("audit", "log.jsonl", code=1).stdout


def test_a_league_s_record_in_another_letter_case(league):
    shutil.copytree(league, "copy")
    record = Path("copy/league.json")
    record.write_text(record.read_text().replace('"options"', '"Options"').replace("seed", "SEED"))
    assert read_manifest(record) == read_manifest(league / "league.json")


def test_a_league_folder_of_the_first_format_still_opens():
    folder = DATA / "league-1"
    assert as_json("audit", folder)["matches"] == as_json("standings", folder)["matches"] == 2
    assert all(not MatchAudit(entry).findings for entry in open_results(folder).records())
