import copy
import inspect
import pickle

import pytest
from erratic import erratic_states

import avinas_cli
from avinas_cli import Card, Seat, Sheet, Side

NS, EW = Side


def test_the_public_names():
    assert " ".join(sorted(avinas_cli.__all__, key=lambda name: (not name.isupper(), name))) == (
        "ACTIONS STOP Audit Bot Card DealResult Decision Ending Equity FaceDown FalseBids Finding"
        " Game InputError"
        " LeagueResult Match Phase PlayedFor PolicyBot Position Reason Rules Sampler Seat Sheet"
        " Side Signal Standing Standings Stop Suit Trick View action_mask action_number audit_logs"
        " compute_standings match_equity observe play_match read_matches run_league"
        " seat_again"
    )


def test_every_public_name_has_a_docstring():
    public = {name: getattr(avinas_cli, name) for name in avinas_cli.__all__}
    for name, value in list(public.items()):
        for member, one in vars(value).items() if isinstance(value, type) else ():
            is_code = inspect.isroutine(one) or inspect.isgetsetdescriptor(one)
            if not member.startswith("_") and (is_code or isinstance(one, property)):
                public[f"{name}.{member}"] = one
    assert len(public) > 100
    assert [name for name, value in public.items() if not value.__doc__] == []


def test_a_card_from_its_index_or_from_itself():
    assert [Card(index).index for index in range(32)] == list(range(32))
    assert Card(Card("QC")) is Card("QC") is Card(5)
    for wrong, error in ((32, ValueError), (-1, ValueError), (None, TypeError), (True, TypeError)):
        with pytest.raises(error):
            Card(wrong)


def test_nothing_comes_off_a_sheet():
    for method in (Sheet().with_pips, Sheet().with_rams):
        with pytest.raises(ValueError, match="0 or more"):
            method(NS, -3)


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
