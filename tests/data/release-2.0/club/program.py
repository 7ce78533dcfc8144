import json
import sys
from pathlib import Path

PLACE = int(Path("program.txt").read_text())
for line in sys.stdin:
    message = json.loads(line)
    place = PLACE if message["type"] == "play" else 0
    action = message["type"] != "start" and message["legal"][place]
    print(json.dumps({"protocol": 1, "action": action}), flush=True)
