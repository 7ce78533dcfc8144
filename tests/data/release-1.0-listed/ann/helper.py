from pathlib import Path

PLACE = int(Path(__file__).with_name("place.txt").read_text())
