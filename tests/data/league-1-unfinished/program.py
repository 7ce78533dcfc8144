import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    reply = {"protocol": 1} if message["type"] == "start" else {"action": message["legal"][0]}
    print(json.dumps(reply), flush=True)
