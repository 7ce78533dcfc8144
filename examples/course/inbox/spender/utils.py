def pick(view):
    return max(view.legal_cards, key=view.strength)
