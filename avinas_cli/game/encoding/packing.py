"""A view as a few bytes, to cross a pipe more quickly than JSON can. The layout is private."""

import struct

from avinas_cli.game.actions import Phase
from avinas_cli.game.rules import Terms
from avinas_cli.game.scoring import restore_sheet
from avinas_cli.game.view import View

_LAYOUT = struct.Struct("<4i2I9b2?9p5p3p33p")
_pack, _unpack = _LAYOUT.pack, _LAYOUT.unpack
_PHASES = tuple(Phase)
_PHASE_NUMBER = {phase: number for number, phase in enumerate(_PHASES)}

PACKED_SIZE = _LAYOUT.size


def pack_view(view: View) -> bytes:
    """All but the terms, which hold for a whole match."""
    return _pack(
        view._sheet._ns_pips,
        view._sheet._ew_pips,
        view._sheet._ram_balance,
        view._deal_number,
        view._hand,
        view._legal,
        _PHASE_NUMBER[view._phase],
        view._dealer,
        view._seat,
        view._turn,
        view._declarer,
        view._trump,
        view._signal,
        view._ns_points,
        view._ew_points,
        view._can_stop,
        view._can_lead_face_down,
        view._checked,
        view._bids,
        view._knocks,
        view._played,
    )


def unpack_view(packed: bytes, terms: Terms) -> View:
    view = View.__new__(View)
    (
        ns_pips,
        ew_pips,
        ram_balance,
        view._deal_number,
        view._hand,
        view._legal,
        phase,
        view._dealer,
        view._seat,
        view._turn,
        view._declarer,
        view._trump,
        view._signal,
        view._ns_points,
        view._ew_points,
        view._can_stop,
        view._can_lead_face_down,
        view._checked,
        view._bids,
        view._knocks,
        view._played,
    ) = _unpack(packed)
    view._terms = terms
    view._sheet = restore_sheet(ns_pips, ew_pips, ram_balance)
    view._phase = _PHASES[phase]
    return view
