"""Works the kernel's debugger with the requests that JupyterLab sends."""

import itertools
from dataclasses import dataclass

from client import line_of


@dataclass
class Stop:
    event: dict
    frames: list

    @property
    def reason(self):
        return self.event["reason"]

    @property
    def line(self):
        return self.frames[0]["line"]

    @property
    def functions(self):
        return [frame["name"] for frame in self.frames]

    @property
    def thread(self):
        return self.event["description"].rpartition(" in ")[2]


def thread(index, block=0):
    return f"thread ({index},0,0) of block ({block},0,0)"


class Debugger:
    def __init__(self, kernel):
        self.kernel, self.cell = kernel, None
        self.numbers = itertools.count()
        self.turn_on()

    def turn_on(self):
        self.ask("debugInfo")
        self.ask("initialize", clientID="jupyterlab", linesStartAt1=True)
        self.ask("attach")

    def request(self, command, **arguments):
        number = next(self.numbers)
        content = {"type": "request", "seq": number, "command": command, "arguments": arguments}
        response = self.kernel.ask("debug_request", "control", **content)
        assert (response["request_seq"], response["command"]) == (number, command)
        return response

    def ask(self, command, **arguments):
        response = self.request(command, **arguments)
        assert response["success"], response
        return response["body"]

    def refusal(self, command, **arguments):
        response = self.request(command, **arguments)
        assert not response["success"], response
        return response["message"]

    def break_at(self, code, *texts):
        """Makes the cell's breakpoints those of the lines that hold the texts."""
        path = self.ask("dumpCell", code=code)["sourcePath"]
        lines = [{"line": line_of(code, text)} for text in texts]
        self.ask("setBreakpoints", source={"path": path}, breakpoints=lines)
        return path

    def send(self, code, *texts, **options):
        self.break_at(code, *texts)
        self.cell = self.kernel.send(code, **options)
        return self.cell

    def run_to(self, code, *texts):
        self.send(code, *texts)
        return self.next_stop()

    def take_stop(self):
        """The next stop's event, or None once the cell has ended."""
        events = self.kernel.debug_events

        def stops():
            return [event for event in events if event["event"] == "stopped"]

        self.kernel.wait(lambda: stops() or (self.cell.reply and self.cell.idle))
        if not stops():
            return None
        stop = stops()[0]
        del events[: events.index(stop) + 1]
        return stop["body"]

    def next_stop(self):
        event = self.take_stop()
        assert event, self.cell
        return Stop(event, self.ask("stackTrace", threadId=event["threadId"])["stackFrames"])

    def go(self, command="continue"):
        self.ask(command, threadId=1)
        return self.next_stop()

    def await_end(self):
        stop = self.take_stop()
        assert not stop, stop
        return self.cell

    def finish(self, command="continue"):
        self.ask(command, threadId=1)
        return self.await_end()

    def open(self, parent):
        listed = self.ask("variables", variablesReference=parent["variablesReference"])
        return {variable["name"]: variable for variable in listed["variables"]}

    def find(self, *names, frame=1):
        """From a scope's name down to a variable: the texts of what lies in the last."""
        found = {scope["name"]: scope for scope in self.ask("scopes", frameId=frame)["scopes"]}
        for name in names:
            found = self.open(found[name])
        return {name: variable["value"] for name, variable in found.items()}

    def evaluate(self, expression, frame=1):
        return self.ask("evaluate", expression=expression, frameId=frame, context="repl")["result"]
