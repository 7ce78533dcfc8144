"""What macOS needs, as far as another system can act it."""

import os
from pathlib import Path

import pytest
from helpers import assert_no_forfeit, not_on_windows, play, write_bot

from avinas_cli import InputError
from avinas_cli.entrants.submissions.files import write_files

pytestmark = not_on_windows


def test_no_seat_is_forked_from_a_process_that_may_have_loaded_accelerate():
    top = "import numpy\nsys.platform = 'darwin'\nIMPORTER = os.getpid()"
    moves = """
        assert os.getpid() == IMPORTER
        assert os.environ["VECLIB_MAXIMUM_THREADS"] == "1"
    """
    assert_no_forfeit(play(["random", write_bot("Mine", moves, top)], rounds=1, max_deals=2))


def test_a_universal_binary_can_be_run():
    write_files({"bot": b"\xca\xfe\xba\xbe\0\0\0\2", "data": b"\0\0\0\2"}, Path("copy"))
    assert os.access("copy/bot", os.X_OK) and not os.access("copy/data", os.X_OK)


def test_names_that_the_disk_takes_for_one_do_not_overwrite_each_other():
    Path("copy").mkdir()
    Path("copy/Helper.py").touch()
    if not Path("copy/helper.py").exists():  # as it does where letter case does not count
        Path("copy/helper.py").symlink_to("Helper.py")
    with pytest.raises(InputError, match=r"Helper\.py and helper\.py are one file"):
        write_files({"Helper.py": b"first", "helper.py": b"second"}, Path("copy"))
    assert Path("copy/Helper.py").read_bytes() == b"first"
