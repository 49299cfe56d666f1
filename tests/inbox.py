"""Takes alerts and heartbeats."""

import json

from tests.rig import Reply, Server


class Inbox(Server):
    def __init__(self):
        super().__init__(lambda request: Reply(status=self.status))
        self.status = 200
        self.notify, self.heartbeat = f"json://127.0.0.1:{self.server_port}/private-token", f"{self.url}/private-ping"
        self.flags = ["--notify", self.notify, "--heartbeat", self.heartbeat]

    def take(self):
        """The messages and the number of pings since the last call."""
        requests, self.requests = self.requests, []
        messages = [json.loads(each.body) for each in requests if each.method == "POST"]
        return [f"{each['title']}\n{each['message']}" for each in messages], len(requests) - len(messages)
