"""The server's pipes, bare: for messages that no real client would send, and for timing without a client's overhead."""

import json
import subprocess
from itertools import count


class Wire:
    def __init__(self, command, environment):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self._identifiers = count(1)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.stdin.close()
        self.process.__exit__(*exception)

    def write(self, body):
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.process.stdin.flush()

    def send(self, **members):
        self.write(json.dumps({"jsonrpc": "2.0", **members}).encode())

    def receive(self):
        headers = dict(line.decode().split(": ") for line in iter(self._header_line, b""))
        return json.loads(self.process.stdout.read(int(headers["Content-Length"])))

    def receive_until(self, wanted):
        while not wanted(message := self.receive()):
            pass
        return message

    def request(self, method, params=None):
        """Returns the whole response."""
        identifier = next(self._identifiers)
        self.send(id=identifier, method=method, params=params)
        return self.receive_until(lambda message: message.get("id") == identifier and "method" not in message)

    def command(self, name, **argument):
        return self.request("workspace/executeCommand", {"command": name, "arguments": [argument]})

    def initialize(self, folder, **params):
        response = self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": {}, **params})
        self.send(method="initialized", params={})
        return response

    def open(self, path, text):
        document = {"uri": path.as_uri(), "languageId": "tablegen", "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def _header_line(self):
        line = self.process.stdout.readline()
        if not line:
            raise EOFError("the server closed its output")
        return line.strip()
