import copy
import pickle

import pytest
from erratic import erratic_states

import avinas_cli
from avinas_cli import Card, Seat, Sheet, Side

NS, EW = Side


def test_the_public_names():
    assert " ".join(avinas_cli.__all__) == (
        "STOP Bot Card FaceDown FalseBids Position Rules Sampler Seat Sheet Side Signal Stop Suit"
        " Trick View"
    )
    assert all(getattr(avinas_cli, name) for name in avinas_cli.__all__)


@pytest.mark.parametrize("text", ["TH", "th", "10h", "10♥", "T♥\ufe0f", " TH "])
def test_a_card_however_it_is_typed(text):
    assert Card(text) is Card("TH")
    assert (str(Card(text)), Card(text).points, Card(text).suit) == ("TH", 10, "H")


@pytest.mark.parametrize("text", ["", "6H", "QX", "Q", "QCC"])
def test_what_is_no_card(text):
    with pytest.raises(ValueError, match="not a card"):
        Card(text)


def test_cards_and_views_are_immutable_values():
    view = next(erratic_states(1))[0].view()
    for value, name in ((Card("QC"), "points"), (view, "hand"), (view, "extra")):
        with pytest.raises(AttributeError):
            setattr(value, name, 1)
    assert pickle.loads(pickle.dumps(view)) == copy.deepcopy(view) == view
    assert copy.deepcopy(Card("QC")) is Card("QC")


def test_seats_run_clockwise():
    assert (Seat.W.left, Seat.W.partner, Seat.W.right, Seat.W.side) == ("N", "E", "S", "EW")


def test_rams_cancel_and_pips_do_not():
    sheet = Sheet().with_rams(NS, 3).with_rams(EW, 4).with_pips(NS, 2).with_pips(EW, 1)
    assert [sheet.rams(NS), sheet.rams(EW), sheet.pips(NS), sheet.pips(EW)] == [0, 1, 2, 1]


def test_rams_decide_unless_a_side_is_cats():
    sheet = Sheet().with_pips(EW, 12).with_rams(NS, 8)
    assert (sheet.is_final, sheet.leader) == (True, NS)
    assert sheet.with_pips(NS, 3).leader is EW
    assert (Sheet().is_final, Sheet().leader) == (False, None)
