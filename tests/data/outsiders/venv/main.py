import json
import sys

from only_in_the_virtualenv import choose

for line in sys.stdin:
    message = json.loads(line)
    reply = {"protocol": 1} if message["type"] == "start" else {"action": choose(message["legal"])}
    print(json.dumps(reply), flush=True)
