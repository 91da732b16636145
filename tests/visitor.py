"""An HTTP client in a process of its own, which can run as another user."""

import encodings.idna  # noqa: F401 (that user may be unable to read Python's files)
import http.client
import json
import os
import subprocess
import sys
from types import SimpleNamespace

STREAM = "/_stcore/stream"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
    "Sec-WebSocket-Protocol": "streamlit",
}


def ask(server, path="/", headers=None, *, method="GET", user=None):
    """The `status`, `headers` and `text` of the answer. `STREAM` is asked to open a session."""
    path = path.removeprefix(server.url)
    headers = (UPGRADE if path == STREAM else {}) | (headers or {})
    request = json.dumps([user, server.port, method, path, headers])
    answer = subprocess.check_output([sys.executable, "-IS", __file__], input=request, text=True, timeout=300)
    return SimpleNamespace(**json.loads(answer))


def _send(user, port, method, path, headers):
    if user:
        import pwd

        account = pwd.getpwnam(user)
        os.setgroups([])
        os.setgid(account.pw_gid)
        os.setuid(account.pw_uid)
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request(method, path, headers=headers)
    answer = connection.getresponse()
    text = answer.read().decode(errors="replace")
    return {"status": answer.status, "headers": dict(answer.getheaders()), "text": text}


if __name__ == "__main__":
    json.dump(_send(*json.load(sys.stdin)), sys.stdout)
