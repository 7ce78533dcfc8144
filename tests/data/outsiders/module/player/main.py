import json
import sys

from .choosing import choose

for line in sys.stdin:
    message = json.loads(line)
    reply = {"protocol": 1} if message["type"] == "start" else {"action": choose(message)}
    print(json.dumps(reply), flush=True)
