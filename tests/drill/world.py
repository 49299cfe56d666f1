"""The site, the endpoint and the command of one story. All that passes between them is shown to the model."""

import json
import os
import re
import signal
import threading
from collections import Counter
from contextlib import contextmanager
from tempfile import TemporaryFile
from urllib.request import ProxyHandler, Request, build_opener

from tests.drill.faults import ENDPOINT_FAULTS
from tests.drill.model import Failure, Model, Turn, forbid
from tests.drill.program import start
from tests.drill.site import KEY_FILE, Site, static_reply
from tests.rig import KEY, Reply

_PATIENCE = 90
_SECRET = "a secret that the drill signs with"
_CRASH = re.compile(r"Traceback|fault in indexwhen|The store|\w+Warning: ")


class World:
    def __init__(self, rig, program, counts, *, is_ci, is_linked=False):
        self.rig, self.program, self.counts, self.is_ci = rig, program, counts, is_ci
        self.site = Site(rig.url, is_linked=is_linked)
        self.model = Model(self.site)
        self.published = None  # The build that is live, if the site is deployed from CI.
        self.now = 0
        self._turn, self._asked, self._process = Turn(), Counter(), None
        self.calm()
        rig.site.answer, rig.endpoint_answer = self._serve, self._receive

    def calm(self):
        """Passing faults last for one command."""
        self.spoilt = {}  # By path: a fault, and the requests that meet it.
        self.refusals = []
        self.kill = None

    @contextmanager
    def turn(self, sure=()):
        """What happens within this is checked. `sure` are the pages that the command must look at."""
        self._turn, self._asked = Turn(sure={*sure}), Counter()
        yield self._turn
        turn, self._turn = self._turn, Turn()
        if any(path not in self.site.pages and path != KEY_FILE for path in turn.spoilt):
            turn.sure.clear()  # Without a sitemap, its pages may go unchecked.
        self.calm()
        self.rig.site.requests.clear()
        self.counts.update({"URLs received": len(turn.accepted), "commands killed": turn.was_killed})
        held = self.paths(self.ask("approve", "--dry-run")["approved"])
        waiting = self.paths(url for (url,) in self.rig.sql("SELECT url FROM outbox"))
        self.model.take(turn, self.now, held, waiting)

    def command(self, *arguments, codes=(0, 1, 3), is_mortal=True):
        """Gives the exit code and the output."""
        with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
            process = self._start(arguments, out, err)
            self._process = process if is_mortal else None
            self._reach("start", 1)
            try:
                code = process.wait(_PATIENCE)
            finally:
                self._process = None
                process.kill()
            out.seek(0)
            err.seek(0)
            output, errors = out.read(), err.read()
        if code == -signal.SIGKILL and self.kill:
            self._turn.was_killed = True
        elif code not in codes or _CRASH.search(errors):
            raise Failure("a command failed", f"{arguments[0]} exits {code}: {errors or output}")
        return code, output

    def ask(self, *arguments):
        return json.loads(self.command(*arguments, "--json", is_mortal=False)[1])

    def hook(self, paths):
        """Start `serve`, name the pages, and stop it once it has looked at them."""
        reading, writing = os.pipe()
        with os.fdopen(writing, "w") as output:
            process = self._start(
                ["serve", "--json", "--listen", "127.0.0.1:0", "--recheck-after", "0"], output, output
            )
        limit = threading.Timer(_PATIENCE, process.send_signal, [signal.SIGTERM])
        limit.start()
        with os.fdopen(reading) as lines:
            try:
                url, body = json.loads(next(lines))["url"], json.dumps({"urls": paths}).encode()
                request = Request(f"{url}/hooks/generic", body, {"Authorization": f"Bearer {_SECRET}"})
                build_opener(ProxyHandler({})).open(request, timeout=_PATIENCE).close()
                events = (json.loads(line) for line in lines if line.startswith("{"))
                has_run = any((each["event"], each.get("reason")) == ("finished", "pages") for each in events)
            finally:
                limit.cancel()
                process.send_signal(signal.SIGTERM)
                rest = lines.read()  # Its children share the pipe.
                process.wait(_PATIENCE)
        if not has_run or _CRASH.search(rest):
            raise Failure("a hook got no run", rest)

    def check_record(self):
        (report,) = self.ask("report")["sites"]
        changes = [(each["url"].removeprefix(self.rig.url), each["fate"]) for each in report["changes"]]
        self.model.check_fates(changes, is_whole=False)
        # The report is cut short, and leaves out what was sent by hand. Older stores have no fates.
        if self.rig.sql("SELECT 1 FROM pragma_table_info('verdicts') WHERE name = 'fate'"):
            rows = self.rig.sql("SELECT url, fate FROM verdicts")
            self.model.check_fates([(url.removeprefix(self.rig.url), fate) for url, fate in rows], is_whole=True)
        forbid("the store is damaged", {line for (line,) in self.rig.sql("PRAGMA integrity_check")} - {"ok"})

    def paths(self, urls):
        return {url.removeprefix(self.rig.url) for url in urls}

    def _start(self, arguments, out, err):
        self.now += 1
        self.counts["commands"] += 1
        settings = {
            "url": self.rig.url,
            "state": self.rig.state,
            "key": KEY,
            "endpoint": f"{self.rig.endpoint.url}/indexnow",
            "resend_after": 0,
            "hold_min": 10,
            "webhook_secret": _SECRET,
        }
        env = {f"INDEXWHEN_{name.upper()}": str(value) for name, value in settings.items()}
        env["DRILL_AHEAD"] = str(self.now)
        return start(self.program, arguments, self.rig.env | env, self.rig.folder, out, err)

    def _serve(self, request):
        path, site, turn = request.path.partition("?")[0], self.site, self._turn
        self._asked[path] += 1
        if self.kill and self._asked.total() == self.kill.request:
            self._reach("crawl")
        if path in site.pages and self._asked[path] == 2:
            self._reach("second look")
            self._reach("verdict", 0.25)
        if path == KEY_FILE:
            self._reach("key file")
        fault, times = self.spoilt.get(path, (None, ()))
        if self._asked[path] in times and path not in site.struck and (body := site.body(path)):
            turn.spoilt.add(path)
            self.counts["faults met at the site"] += 1
            return fault(body)
        if self.published:
            return static_reply(self.published, path)
        if path == "/robots.txt":
            turn.served |= {each: "robots.txt" for each in site.pages if site.version(each) == "robots.txt"}
        if path in site.pages:
            turn.served[path] = site.version(path)
        return site.reply(path)

    def _receive(self, urls):
        turn, paths = self._turn, self.paths(urls)
        turn.offered += paths
        if self.refusals:
            reply = ENDPOINT_FAULTS[self.refusals.pop()]()
            self.counts["faults met at the endpoint"] += 1
        else:
            reply = Reply(status=200 if self.site.build % 5 else 202)
            turn.accepted += paths
        self._reach("before the reply")
        self._reach("after the reply", 0.1)
        return reply

    def _reach(self, moment, share_of_delay=0):
        process, kill = self._process, self.kill
        if process and kill and kill.moment == moment:
            if share_of_delay:
                threading.Timer(kill.milliseconds * share_of_delay / 1000, process.kill).start()
            else:
                process.kill()
