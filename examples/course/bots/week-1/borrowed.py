from avinas_bots.expert import Expert


class Borrowed(Expert):
    """Is all somebody else's work."""
