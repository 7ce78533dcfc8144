import json
import sys

from other import PLACE

for line in sys.stdin:
    message = json.loads(line)
    place = PLACE if message["type"] == "play" else 0
    action = message["type"] != "start" and message["legal"][place]
    print(json.dumps({"protocol": 1, "action": action}), flush=True)
