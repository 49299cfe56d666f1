"""A seeded fault drill: `python -m tests.drill [--rounds N] [--seed N]`.

Each round rebuilds a site with random edits, and runs the real command while the origin and the endpoint fail and
SIGKILL strikes. Now and then an accident takes a third of the site out of the index for a few rounds. One clean run follows the last round. Every edit must have been delivered after it was made, and no
unedited URL ever, nor one that is in an accident. The seed fixes the edits and the faults; the exact instant of a kill is up to the scheduler.
"""

import argparse
import sys
import threading
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from tempfile import TemporaryDirectory

from tests.rig import KEY, Reply, Rig, index, page, urlset

CHILDREN = ("/s0.xml", "/s1.xml", "/s2.xml")
WORDS = ("amber", "birch", "cedar", "dune", "ember", "fjord", "glade", "heath", "inlet", "knoll", "larch", "marsh")
MOMENTS = ("start", "crawl", "second look", "verdict", "key file", "before the reply", "after the reply")


def cut_off(body):
    """The connection closes half-way through the promised bytes."""
    return Reply(iter([body.encode()[: len(body) // 2]]), headers={"Content-Length": len(body.encode())})


# Each takes the right body, and gives what the origin answers in its place.
PAGE_FAULTS = {
    "500": lambda _: Reply("<h1>Oops</h1>", 500),
    "503": lambda _: Reply("<h1>Back soon</h1>", 503),
    "429": lambda _: Reply("", 429, {"Retry-After": 0}),
    "403": lambda _: Reply("<h1>Forbidden</h1>", 403),
    "cut off": cut_off,
    "empty": lambda _: Reply(""),
    "bot wall": lambda _: Reply('<meta name="robots" content="noindex"><p>Checking your browser. Ref 123</p>'),
}
SITEMAP_FAULTS = {
    "504": lambda _: Reply("", 504),
    "404": lambda _: Reply("", 404),
    "blank": lambda _: Reply("\n"),
    "half written": lambda body: Reply(body[: len(body) // 2]),
    "cut off": cut_off,
}
ACCIDENTS = {
    "noindex": lambda body: Reply(body.replace("</head>", '<meta name="robots" content="noindex"></head>')),
    "noindex header": lambda body: Reply(body, headers={"X-Robots-Tag": "noindex"}),
    "404": lambda _: Reply("<h1>Nothing here</h1>", 404),
    "500": lambda _: Reply("<h1>Oops</h1>", 500),
    "redirect": lambda _: Reply("", 301, {"Location": "https://staging.example/"}),
    "canonical": lambda body: Reply(body.replace("</head>", '<link rel="canonical" href="//staging.example/"></head>')),
    "notice": lambda _: Reply(page("Palaamme pian.", "Huoltokatko")),
    "robots.txt": Reply,
}
ENDPOINT_FAULTS = {
    "500": lambda: Reply("", 500),
    "429": lambda: Reply("", 429, {"Retry-After": 0}),
    "403": lambda: Reply('{"errorCode": "SiteVerificationNotCompleted"}', 403),
    "422": lambda: Reply("", 422),
    "cut off": lambda: Reply(iter([b"<"]), 502, {"Content-Length": 99}),
}


@dataclass
class Report:
    counts: Counter = field(default_factory=Counter)
    faults: Counter = field(default_factory=Counter)
    failures: list = field(default_factory=list)


class Drill:
    def __init__(self, rig, seed, pages):
        self.rig, self.random, self.report = rig, Random(seed), Report()
        self.texts = {f"/p{number}": self.sentence() for number in range(pages)}
        self.untouched = set(list(self.texts)[::3])
        self.gone, self.unlisted, self.ever_gone = set(), set(), set()
        self.owed, self.edited = set(), set()  # Edited since it was last delivered; edited at any time.
        self.may_repeat = set()  # Accepted, in a run that did not live to its end.
        self.build = self.fatal_request = self.delay = 0
        self.accident, self.struck, self.mended_at = None, set(), 0
        self.unseen = set()  # Owed since before an accident that no run has seen yet.
        self.calm()
        rig.site.answer, rig.endpoint_answer = self.serve, self.receive

    def calm(self):
        self.broken, self.replies, self.moment, self.process = {}, [], None, None
        self.asked = Counter()

    def sentence(self):
        return " ".join(self.random.choices(WORDS, k=8))

    def child(self, path):
        return CHILDREN[int(path[2:]) % len(CHILDREN)]

    def body(self, path):
        url = self.rig.url
        if path == f"/{KEY}.txt":
            return KEY
        if path == "/robots.txt":
            closed = self.struck if self.accident == "robots.txt" else ()
            return "\n".join(
                ["User-agent: *", *(f"Disallow: {each}$" for each in closed), f"Sitemap: {url}/sitemap.xml"]
            )
        if path == "/sitemap.xml":
            return index(*(url + child for child in CHILDREN))
        if path in CHILDREN:
            listed = (each for each in self.texts if each not in self.unlisted)
            return urlset(*(url + each for each in listed if self.child(each) == path))
        if path in self.texts and path not in self.gone:
            return page(self.texts[path], f"Page {path[2:]}", f'<script src="/app.{self.build}.js"></script>')
        return None

    def serve(self, request):
        path = request.path
        self.asked[path] += 1
        if self.asked.total() == self.fatal_request:
            self.reach("crawl")
        if path in self.owed and self.asked[path] == 2:
            self.reach("second look")
            self.reach("verdict", self.delay / 4)
        if path == f"/{KEY}.txt":
            self.reach("key file")
        if (body := self.body(path)) is None:
            return Reply("<h1>Nothing here</h1>", 404)
        name, fault, times = self.broken.get(path, (None, None, ()))
        if self.asked[path] in times:
            self.report.faults[name] += 1
            return fault(body)
        return ACCIDENTS[self.accident](body) if path in self.struck else Reply(body)

    def receive(self, urls):
        reply = self.judge(urls)
        self.reach("before the reply")
        self.reach("after the reply", self.delay / 10)
        return reply

    def judge(self, urls):
        paths = {url.removeprefix(self.rig.url) for url in urls}
        self.fail("sent, but never edited", paths - self.edited)
        self.fail("sent in an accident", paths & self.struck - self.unseen - self.gone)
        if self.replies:
            name = self.replies.pop()
            self.report.faults[f"endpoint {name}"] += 1
            return ENDPOINT_FAULTS[name]()
        self.fail("sent again, with no new edit and no kill", (paths & self.edited) - self.owed - self.may_repeat)
        self.report.counts.update({"deliveries": len(paths & self.owed), "repeats": len(paths - self.owed)})
        self.owed -= paths
        self.may_repeat |= paths
        return Reply(status=200 if self.build % 5 else 202)

    def reach(self, moment, delay=0):
        if moment == self.moment and self.process:
            if delay:
                threading.Timer(delay, self.process.kill).start()
            else:
                self.process.kill()

    def fail(self, what, paths):
        if paths:
            self.report.failures.append(f"Round {self.build}: {what}: {', '.join(sorted(paths))}")

    def deploy(self):
        self.build += 1
        for _ in range(self.random.randint(0, 3)):
            path = self.random.choice([each for each in self.texts if each not in self.untouched])
            kind = self.random.choices(("edit", "add", "delete", "delete and delist"), (14, 2, 1, 1))[0]
            if kind == "add":
                path = f"/p{len(self.texts)}"
            elif path in self.owed:
                continue  # A second edit would cover for a first that was lost.
            elif path in self.gone:
                kind = "restore"
            elif path in self.ever_gone:
                kind = "edit"
            if kind.startswith("delete"):
                self.gone.add(path)
                self.ever_gone.add(path)
                self.unlisted.update([path] if kind.endswith("delist") else [])
            else:
                self.gone.discard(path)
                self.unlisted.discard(path)
                self.texts[path] = self.sentence()
            self.owed.add(path)
            self.edited.add(path)
            self.report.counts[kind] += 1

    def plan_accident(self, random):
        if self.build >= self.mended_at:
            self.accident, self.struck = None, set()
            if random.random() < 0.15:
                self.accident, self.mended_at = random.choice(list(ACCIDENTS)), self.build + random.randint(1, 3)
                self.struck = set(random.sample(sorted(self.texts.keys() - self.gone), len(self.texts) // 3))
                self.unseen = self.owed | self.may_repeat
                self.report.faults[f"accident, {self.accident}"] += 1

    def plan_faults(self, random):
        def spoil(path, kind, faults):
            name = random.choice(list(faults))
            # The first request fails, or the second look, or every one.
            self.broken[path] = (f"{kind} {name}", faults[name], random.choice(([1], [2], range(99))))

        if random.random() < 0.4:
            for path in random.sample(list(self.texts), 3) + sorted(self.owed)[:2]:
                spoil(path, "page", PAGE_FAULTS)
        if random.random() < 0.2:
            spoil(random.choice(["/sitemap.xml", *CHILDREN]), "sitemap", SITEMAP_FAULTS)
        if random.random() < 0.1:
            spoil(f"/{KEY}.txt", "key file", SITEMAP_FAULTS)
        if random.random() < 0.4:
            self.replies = random.choices(list(ENDPOINT_FAULTS), k=random.randint(1, 3))
        self.moment = random.choice(MOMENTS) if random.random() < 0.7 else None
        self.fatal_request, self.delay = random.randint(1, len(self.texts)), random.uniform(0.001, 0.04)

    def run(self, codes):
        rig, moment = self.rig, self.moment
        self.process = rig.start_warm("run", rig.url, *rig.flags)
        self.reach("start", self.delay)
        result = rig.finish(self.process)
        if result.code < 0:
            self.report.faults[f"SIGKILL, {moment}"] += 1
            self.report.counts["kills"] += 1
        else:
            self.may_repeat.difference_update(result.sent)
            if result.code not in codes or "fault in indexwhen" in result.err or "The store" in result.err:
                self.report.failures.append(f"Round {self.build}: exit {result.code}: {result.err}")
        rig.site.requests.clear()
        self.calm()


def drill(folder, rounds, seed=1, pages=120):
    with Rig(folder) as rig:
        play = Drill(rig, seed, pages)
        play.run(codes=[0])
        for number in range(rounds):
            play.plan_accident(Random(f"{seed} {number} accident"))
            play.deploy()
            play.plan_faults(Random(f"{seed} {number}"))
            play.run(codes=[0, 1, 3])
        play.accident, play.struck = None, set()
        play.run(codes=[0])
        play.fail("edited, but never delivered", play.owed)
        play.fail("left in the outbox", {url for (url,) in rig.sql("SELECT url FROM outbox")})
        play.fail("the store is damaged", {line for (line,) in rig.sql("PRAGMA integrity_check")} - {"ok"})
        return play.report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        report = drill(folder, options.rounds, options.seed)
    for name, count in [*sorted(report.faults.items()), *sorted(report.counts.items())]:
        print(f"{count:6} {name}")
    print(*report.failures, sep="\n")
    print(f"{options.rounds} rounds, seed {options.seed}: {'FAILED' if report.failures else 'passed'}")
    sys.exit(bool(report.failures))


if __name__ == "__main__":
    main()
