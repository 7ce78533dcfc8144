def pick(cards, place):
    return cards[place]
