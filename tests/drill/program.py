"""Start the command, with a clock that a story can put forward."""

import json
import os
import socket
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests import warm

_CLOCK = str(Path(__file__).parent / "clock")
_OWN_PATH = os.pathsep.join(filter(None, [_CLOCK, os.environ.get("PYTHONPATH")]))


@cache
def _server():
    """The one that other tests use has the real clock."""
    near, far = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with far:
        command, env = [sys.executable, "-P", warm.__file__], os.environ | {"PYTHONPATH": _OWN_PATH}
        return near, subprocess.Popen(command, stdin=far, stdout=subprocess.DEVNULL, env=env)


class _Forked(warm.WarmProcess):
    def __init__(self, arguments, env, cwd, out, err):
        self._news, far = socket.socketpair()
        with far:
            request = json.dumps([arguments, env, str(cwd)]).encode()
            socket.send_fds(_server()[0], [request], [each.fileno() for each in (out, err, far)])
        self.pid = int(self._news.recv(8))


def start(program, arguments, env, cwd, out, err):
    """Without `program`, it is this checkout's, forked. Another must not find this checkout on its path."""
    arguments = list(map(str, arguments))
    if program is None:
        return _Forked(arguments, env | {"PYTHONPATH": _OWN_PATH}, cwd, out, err)
    return subprocess.Popen([program, *arguments], env=env | {"PYTHONPATH": _CLOCK}, cwd=cwd, stdout=out, stderr=err)
