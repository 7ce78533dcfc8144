# A game of Avinas at a real table. Check it with `avinas audit` and this file's name.
# Write what was noted, and leave out the rest. The more cards, the more bids can be judged.

rules: pagat                # or belarusian, which bars the longest suit
# players: {N: ..., E: ..., S: ..., W: ...}

deals:
  - dealer: W               # anybody may deal first, and deals may be left out
    bids: {N: pass, E: 5, S: pass, W: pass}
    trump: hearts           # or H, or ♥
    hands:                  # any seats, with some or all of their cards, in any order
      E: QC JD AH 9H 7H 8S KC TD
    tricks:                 # from the first, as far as they were noted; each starts with its lead
      - QC 8H JS KH
      - 7H 10h JH QD
    points: {NS: 44, EW: 76}
    penalty: {side: NS, pips: 1}

  - dealer: N
    sevens: 2               # how many were checked; a sevens game has no bids
    declarer: S
    trump: C
    knocks: [S]             # and, second, a defender that knocked back
    # face_down: high       # the signal, if the second trick was led face down
    # stopped_by: S
    penalty: {side: EW, rams: 4}

result:                     # the score sheet at the end, finished or not
  pips: {NS: 1, EW: 0}
  rams: {NS: 0, EW: 4}
  # winner: NS
