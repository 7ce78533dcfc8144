"""One upload never stops the rest, and the machine's fault is never an author's."""

import gzip
import http.server
import os
import resource
import threading
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from helpers import (
    OUT,
    as_json,
    assert_no_forfeit,
    avinas,
    matches,
    needs_sandbox,
    refusal,
    write_files,
    write_league,
)
from submitting import bot_text, write_wheel, write_zip

from avinas_cli import InputError, play_match

pytestmark = needs_sandbox

METHODS = [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
OFFLINE = {"UV_OFFLINE": "1"}


def with_wheel(name, recipe=None, **parts):
    wheel = write_wheel(f"inbox/{name}", "helper", 1, **parts)
    write_files({f"inbox/{name}/a.py": bot_text(), f"inbox/{name}/requirements.txt": wheel.name})
    write_files({f"inbox/{name}/bot.yaml": recipe} if recipe else {})
    return wheel


@pytest.fixture
def index():
    """A server on this machine that answers every request with `status`, and notes it."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            self.send_error(self.server.status)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status = [], 404
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.env = {name: "" for name in os.environ if name.startswith("UV_") and "INDEX" in name}
        server.env |= {"UV_DEFAULT_INDEX": f"{server.url}/simple", "UV_NO_CONFIG": "1"}
        server.env |= {"UV_HTTP_RETRIES": "0", "UV_NO_CACHE": "1", "NO_PROXY": "127.0.0.1"}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("command", ["run", "season"])
@pytest.mark.slow
def test_whatever_cannot_be_read_is_left_out_and_the_rest_play(command):
    for number, method in enumerate(METHODS):
        with zipfile.ZipFile(write_zip(f"inbox/fine{number}.zip", {}), "w", method) as archive:
            archive.writestr("a.py", bot_text())
        damaged = bytearray(Path(f"inbox/fine{number}.zip").read_bytes())
        damaged[45:60] = bytes(15)
        Path(f"inbox/damaged{number}.zip").write_bytes(damaged)
    Path("inbox/cut.tar.gz").write_bytes(gzip.compress(b"no tar" * 200)[:-9])
    write_files({"inbox/deep.py": f"{bot_text()}class C({'a.' * 400}b): pass"})
    write_files({"inbox/zero.py": "\0", "inbox/nest.py": "x = " + "-" * 200_000 + "1"})
    write_zip("inbox/clash.zip", {"a.py": bot_text(), "data": "", "data/x": ""})
    write_zip("inbox/long.zip", {"a.py": bot_text(), "n" * 300: ""})
    Path(os.fsdecode(b"inbox/odd\xff.rar")).touch()
    with_wheel("torn").write_bytes(b"PK")
    with_wheel("quoting", files={"timed out": "", "timed out/(os error 28)": ""})
    with_wheel("nonsense", metadata="Requires-Dist: !!\n")
    with_wheel("leftover", files={"other-1.egg-info/PKG-INFO": "Version: 1"})
    deep = "import os\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')"
    write_files({"inbox/digger/a.py": bot_text(), "inbox/digger/dig.txt": deep})
    write_files({"inbox/digger/bot.yaml": "build: python3 dig.txt"})
    file = write_league(None, submissions="inbox", max_deals=1)
    done = avinas(command, file, env=OFFLINE)
    played = {row["name"] for row in as_json("standings", OUT)["standings"]}
    assert played == {"fine0", "fine1", "fine2", "leftover"}
    assert done.stderr.count("is left out: ") == len(list(Path("inbox").iterdir())) - len(played)
    avinas("audit", OUT)


@pytest.mark.parametrize("method", METHODS)
def test_a_zip_is_held_to_its_real_size(method):
    with zipfile.ZipFile("bomb.zip", "w", method, compresslevel=1) as bomb:
        bomb.writestr("zeros", bytes(40 << 20))
        bomb.filelist[0].file_size = 10
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="archive cannot be read"):
            play_match(["bomb.zip", "greedy"])
        assert tracemalloc.get_traced_memory()[1] < 30 << 20
    finally:
        tracemalloc.stop()


def test_a_wheel_runs_no_code_outside_the_sandbox_and_fetches_nothing_by_url(index):
    touch = f"try: open({str(Path('outside').resolve())!r}, 'w')\nexcept OSError: pass"
    with_wheel("early", "build: python3 -c 'import helper'", files={"sitecustomize.py": touch})
    with_wheel("url", metadata=f"Requires-Dist: extra @ {index.url}/extra-1-py3-none-any.whl\n")
    with_wheel("named", metadata="Requires-Dist: picker==2\nRequires-Dist: no; extra == 'x'\n")
    write_files({"inbox/named/a.py": bot_text(top="import picker")})
    env = {**OFFLINE, "UV_FIND_LINKS": str(write_wheel("wheels", "picker", 2).parent.resolve())}
    result = as_json("run", write_league(None, submissions="inbox", max_deals=1), env=env)
    assert [(one["name"], "from a URL" in one["reason"]) for one in result["left_out"]] == [
        ("url", True)
    ]
    assert_no_forfeit(matches())
    assert index.asked == [] and not Path("outside").exists()


@pytest.mark.parametrize(("command", "status"), [("run", 503), ("season", 401)])
def test_an_index_that_is_down_stops_the_run_and_is_not_remembered(index, command, status):
    write_files({"inbox/needy/a.py": bot_text(), "inbox/needy/requirements.txt": "picker"})
    file = write_league(["greedy", "random"], submissions="inbox", max_deals=1)
    index.status = status
    assert "cannot be installed here for now" in refusal(command, file, env=index.env)
    index.status = 404
    assert "versions that exist" in avinas(command, file, env=index.env).stderr


def test_a_full_disk_stops_a_season_and_is_not_remembered():
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    write_files({"inbox/a.py": bot_text()})
    file = write_league(["greedy"], submissions="inbox", max_deals=1)
    avinas("season", file)
    write_files({"inbox/b.py": bot_text(top="#" * 60_000)})
    line = refusal("season", file, preexec_fn=small_disk)
    assert "-cache: File too large" in line and "--" not in line
    assert as_json("season", file)["played"] == {"002": 2}
