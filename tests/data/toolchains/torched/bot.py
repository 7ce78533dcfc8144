import torch

from avinas_cli import Bot

torch.manual_seed(0)
NETWORK = torch.nn.Linear(1, 1)


class Torched(Bot):
    def play(self, view):
        points = torch.tensor([[float(card.points)] for card in view.legal_cards])
        return view.legal_cards[int(NETWORK(points).argmax())]
