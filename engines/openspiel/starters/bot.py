"""A first bot for any OpenSpiel game: it prefers moves by their names, or else plays at random."""

from leitai import Bot, Game

FAVOURITES = ("Bet", "Call")
"""These suit poker. The viewer shows the note below, with the names in your game."""


class MyBot(Bot):
    def on_tick(self, g: Game) -> None:
        # A move is a number. `text`, `information_state` and `tensor` say what the seat knows.
        names = dict(zip(g.view["legal"], g.view["legal_names"], strict=True))
        liked = [move for move, name in names.items() if name in FAVOURITES]
        move = g.random.choice(liked or g.view["legal"])
        g.note("I play", names[move], "of", list(names.values())[:10])
        g.act(move)
