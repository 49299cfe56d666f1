import os
import sys

import pytest
from hypothesis import settings

from tests.judging import Judged
from tests.rig import Rig, guarded_environment

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in (None, "", "127.0.0.1", "::1", "localhost"):
        raise RuntimeError(f"A test tried to reach {arguments[0]}")


sys.addaudithook(refuse_other_hosts)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a server's timers."""
    return len(os.sched_getaffinity(0)) + 1 if sys.platform == "linux" else None


@pytest.fixture(autouse=True)
def guard(tmp_path, monkeypatch):
    """This process and all that it starts can reach loopback alone, and see none of the user's settings."""
    environment = guarded_environment(tmp_path)
    for name in os.environ.keys() - environment.keys():
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


@pytest.fixture
def judged():
    return Judged()


@pytest.fixture
def known(rig):
    """Five pages, with their baseline taken."""
    rig.fill(5)
    rig.run()
    return rig
