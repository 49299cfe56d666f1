"""From a CMS's hook to the submission, on a large site: `python -m tests.bench.hook [PAGES]`."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import perf_counter, sleep

from tests.bench.measure import heading, indexwhen, row
from tests.bench.sites import nginx
from tests.rig import KEY, Rig, page
from tests.serving import Served, signed, until

TIMES, BULK = 5, 1000
# A page that has no file of its own is made from one that they share.
_PAGES = """location /p/ { default_type text/html; try_files $uri @made; if (-f $request_filename.gone) { return 404; } }
location @made {
    rewrite ^/p/(?<number>[0-9]+)$ /page.html break;
    sub_filter NUMBER $number; sub_filter_once off; sub_filter_last_modified on;
}"""


def source(number, price=10):
    return page(f"<p>Part {number} fits every model of the range.</p><p>It costs ${price}.00.</p>", f"Part {number}")


class Shop:
    def __init__(self, host, rig, count):
        self.host, self.rig, self.count, self.build = host, rig, count, 0
        self.paths = dict.fromkeys(f"/p/{number}" for number in range(count))
        host.write("/page.html", source("NUMBER"))
        host.write(f"/{KEY}.txt", KEY)
        host.list(self.paths)

    def edit(self):
        """Each of these gives the product's id, its path, and the paths that must be sent."""
        self.build += 1
        number = self.count - self.build
        self.host.write(f"/p/{number}", source(number, 10 + self.build), self.build)
        return number, f"/p/{number}", [f"/p/{number}"]

    def add(self):
        self.build += 1
        path = f"/p/{self.count + self.build}"
        self.paths[path] = None
        self._relist()
        return self.count + self.build, path, [path]

    def rename(self, server):
        number, old, _ = product = self.edit()
        self.seconds_for(server, product)
        new = f"/p/renamed-{number}"
        self.host.write(new, source(number))
        self.host.write(f"{old}.gone", "")
        del self.paths[old]
        self.paths[new] = None
        self._relist()
        return number, new, [old, new]

    def _relist(self):
        """Every sitemap is written anew, so none answers 304."""
        self.host.list(self.paths)
        for file in self.host.site.glob("sitemap*.xml"):
            self.host.write(file.name, file.read_text(), self.build)

    def seconds_for(self, server, *products):
        """From the first hook until the endpoint has all that must be sent."""

        def hook(product):
            body = json.dumps({"id": product[0], "status": "publish", "permalink": self.host.url + product[1]}).encode()
            headers = signed("woocommerce", body) | {"X-WC-Webhook-Topic": "product.updated"}
            assert server.post("woocommerce", body, headers) == (200, "accepted")

        wanted = {self.host.url + path for *_, paths in products for path in paths}
        self.rig.accepted.clear()
        began = perf_counter()
        with ThreadPoolExecutor(8) as senders:
            list(senders.map(hook, products))
        until(lambda: wanted <= set(self.rig.accepted))
        assert set(self.rig.accepted) == wanted
        return perf_counter() - began


def main(count=100_000):
    with nginx(_PAGES) as host, Rig(host.folder) as rig:
        shop = Shop(host, rig, count)
        indexwhen(host.folder, host.url, baseline=count)
        print(f"Signed WooCommerce hooks for a site of {count:,} pages, {TIMES} times each.\n")
        heading("Scene", "Median", "Slowest")
        with Served(rig, arguments=[host.url, *rig.flags]) as server:

            def scene(name, products):
                times = []
                for _ in range(TIMES):
                    times.append(shop.seconds_for(server, *products()))
                    sleep(1)
                row(name, f"{median(times):.1f} s", f"{max(times):.1f} s")

            scene("An edit", lambda: [shop.edit()])
            scene("A new page, with every sitemap rewritten", lambda: [shop.add()])
            scene("A renamed page, likewise", lambda: [shop.rename(server)])
            scene(f"{BULK:,} hooks from a bulk edit", lambda: [shop.edit() for _ in range(BULK)])
            server.deploy()
            until(lambda: "deploy" in server.started)
            sleep(5)
            scene("An edit, during a whole crawl", lambda: [shop.edit()])
            assert "deploy" not in [each["reason"] for each in server.events("finished")], "the crawl ended too soon"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
