import os


def choose(message):
    return message["legal"][int(os.environ["CHOICE"]) if message["type"] == "play" else 0]
