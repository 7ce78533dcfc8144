"""A position as text, for the environments' `render`."""

from avinas_cli.game.positions.describing import public_position, row_text, whose_turn
from avinas_cli.game.view import View

RENDER_MODES = ["ansi", "human"]


def checked_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be None, 'ansi' or 'human', not {mode!r}")
    return mode


def rendered(views: list[View], mode: str | None) -> str | None:
    """The hands of those views, and what everybody knows. `human` prints it."""
    hands = [f"{view.seat}: {row_text(view.hand)}" for view in views]
    text = "\n".join([*public_position(views[0]).split("; "), *hands, whose_turn(views[0])])
    if mode == "human":
        print(text, end="\n\n")
    return text if mode == "ansi" else None
