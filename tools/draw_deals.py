"""Draws the pictures of docs/game.md from the deals that the page names."""

from pathlib import Path

from avinas_cli import Card, Game, View, play_match

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
STEP = 46  # from one card to the next


def text(
    x: float, y: float, words: str, colour: str = "#fff", size: int = 15, anchor: str = "start"
) -> str:
    style = f'fill="{colour}" font-size="{size}" text-anchor="{anchor}"'
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'


def face(x: int, y: int, card: Card, is_trump: bool, is_marked: bool = False) -> str:
    ink = "#b3141c" if card.suit in "HD" else "#111"
    paper = "#ffe79a" if is_trump else "#fff"
    edge = ' stroke="#35c4ff" stroke-width="4"' * is_marked
    return (
        f'<rect x="{x}" y="{y}" width="40" height="56" rx="5" fill="{paper}"{edge}/>'
        + text(x + 20, y + 23, card.rank.replace("T", "10"), ink, 20, "middle")
        + text(x + 20, y + 47, "♣♠♥♦"[card.index // 8], ink, 22, "middle")
    )


def save(name: str, width: int, height: int, parts: list[str]) -> None:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    table = f'<rect width="{width}" height="{height}" rx="12" fill="#17573a"/>'
    (PICTURES / f"{name}.svg").write_text("\n".join([head, table, *parts, "</svg>\n"]), "utf-8")


def draw_trumps(view: View) -> None:
    cards = sorted(filter(view.is_trump, map(Card, range(32))), key=view.strength, reverse=True)
    faces = [face(16 + STEP * at, 16, card, True) for at, card in enumerate(cards)]
    save(
        "trumps", 670, 110, [*faces, text(16, 96, "highest"), text(654, 96, "lowest", anchor="end")]
    )


def draw_hands(name: str, hands: dict[str, str], view: View) -> None:
    parts = []
    for row, (seat, hand) in enumerate(hands.items()):
        parts.append(text(18, 50 + 68 * row, seat, size=20))
        for at, card in enumerate(map(Card, hand.split())):
            parts.append(
                face(52 + STEP * at, 16 + 68 * row, card, view.is_trump(card), at % 4 == 3)
            )
    save(f"{name}-hands", 432, 292, parts)


def draw_tricks(name: str, view: View) -> None:
    parts = []
    for number, trick in enumerate(view.tricks):
        x, y, seat = 20 + 216 * (number % 4), 26 + 124 * (number // 4), trick.leader
        parts.append(text(x, y, f"{number + 1}. {trick.winner} takes {trick.points}"))
        for at, card in enumerate(trick.cards):
            parts.append(
                face(x + STEP * at, y + 10, card, view.is_trump(card), seat is trick.winner)
            )
            parts.append(text(x + STEP * at + 20, y + 85, seat, size=13, anchor="middle"))
            seat = seat.left
    save(f"{name}-tricks", 866, 250, parts)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    for name, seed in (("sevens", 3), ("no-sevens", 2)):
        match, game = play_match(["heuristic"] * 2, seed=seed, max_deals=1), Game(seed, max_deals=1)
        for decision in match.decisions():
            game.apply(decision.action)
        draw_hands(name, match.record()["deals"][0]["hands"], game.view())
        draw_tricks(name, game.view())
        if name == "sevens":
            draw_trumps(game.view())
