import json
from pathlib import Path


def load_weights():
    return json.loads(Path("data/weights.json").read_text())
