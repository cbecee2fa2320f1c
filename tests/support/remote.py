"""Drives a kernel through a Jupyter server."""

import json
import time

from client import PATIENCE, Cell
from jupyter_client.session import Session

TEXT_FRAME = 1


class Remote:
    """One kernel, over the WebSocket that a browser uses."""

    def __init__(self, server):
        self.server = server
        self.path = "/api/kernels/" + server.call("POST", "/api/kernels", {"name": "cuda-c"})["id"]
        self.connect()

    def connect(self):
        import websocket

        server = self.server
        self.session = Session()
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{server.port}{self.path}/channels?session_id={self.session.session}",
            header=server.headers,
            timeout=PATIENCE,
            http_no_proxy=["127.0.0.1"],
        )

    def send(self, channel, kind, **content):
        message = self.session.msg(kind, content) | {"channel": channel}
        self.socket.send(json.dumps(message, default=lambda date: date.isoformat()))
        return Cell(message["msg_id"])

    def start(self, code):
        return self.send("shell", "execute_request", code=code, allow_stdin=True, silent=False)

    def wait(self, cell, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition() and not (cell.reply and cell.idle):
            assert time.monotonic() < deadline, f"gave up waiting: {cell}"
            # Unlike recv, this returns after a ping too.
            kind, data = self.socket.recv_data(control_frame=True)
            message = json.loads(data) if kind == TEXT_FRAME else {"parent_header": {}}
            if message["parent_header"].get("msg_id") != cell.msg_id:
                continue
            cell.prompts += message["msg_type"] == "input_request"
            cell.idle |= message["content"].get("execution_state") == "idle"
            cell.messages.append(message)
            if message["msg_type"] == "execute_reply":
                cell.reply = message["content"]
        return cell

    def run(self, code):
        return self.wait(self.start(code), lambda: False)
