def pick(view):
    return min(view.legal_cards, key=view.strength)
