"""The sites that are measured, and nginx to serve them."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep, time

from tests.rig import index, page, urlset

DOCS = Path("/usr/share/doc/python3.11/html")
SITEMAP_SIZE = 50_000

_YESTERDAY = int(time()) - 86_400
_ASSET = re.compile(r"""(\.(?:css|js|svg|png))(?:\?[\w.]*)?(?=")""")
_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr crit;
events {{ worker_connections 1024; }}
http {{
    access_log off; sendfile on; charset utf-8;
    types {{ text/html html; application/xml xml; text/plain txt; }}
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    {shared}
    server {{ listen 127.0.0.1:{port} {listen}; root site; {directives} }}
}}
"""


def manual(count):
    """Path and source of `count` pages: those of Python's manual that have about 50 KB, in as many editions as it takes."""
    files = [file for file in sorted(DOCS.glob("*/*.html")) if 25_000 < file.stat().st_size < 90_000]
    if not files:
        sys.exit("The benchmarks need Debian's python3.11-doc.")
    sources = [re.sub(r'<link rel="canonical"[^>]*>', "", file.read_text()) for file in files]
    pages = {}
    for number in range(count):
        edition, which = divmod(number, len(files))
        path = f"/{edition}/{files[which].relative_to(DOCS)}"
        pages[path] = sources[which].replace("<h1>", f"<h1>Edition {edition}: ")
    return pages


def built(source, build):
    """The page as build number `build` writes it: with that build's id, and its hash on every asset and image."""
    stamp = sha256(b"%d" % build).hexdigest()[:12]
    source = _ASSET.sub(rf"\1?v={stamp}", source)
    source = source.replace("</head>", f'<meta name="build" content="{stamp}"></head>', 1)
    return source.replace("<body", f'<!-- Build {stamp} --><body data-build="{stamp}"', 1)


class Host:
    """A folder for one benchmark, of which `site` is served at `url`."""

    def __init__(self, folder, url):
        self.folder, self.site, self.url = folder, folder / "site", url
        self.write("/index.html", page("Welcome."))
        self.write("/robots.txt", f"Sitemap: {url}/sitemap.xml\n")

    def write(self, path, text, build=0):
        """nginx makes the ETag from the file's date, which is the build's."""
        file = self.site / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        os.utime(file, (_YESTERDAY + 60 * build,) * 2)

    def list(self, paths):
        urls, names = [self.url + path for path in paths], []
        for start in range(0, len(urls), SITEMAP_SIZE):
            names.append(f"/sitemap-{len(names)}.xml")
            self.write(names[-1], urlset(*urls[start : start + SITEMAP_SIZE]))
        self.write("/sitemap.xml", index(*(self.url + name for name in names)))

    def deploy(self, pages, build=0):
        for path, source in pages.items():
            self.write(path, built(source, build), build)
        self.list(pages)


@contextmanager
def nginx(directives="", *, tls=False, shared=""):
    """`directives` go into the server block, and `shared` before it."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or sys.exit("The benchmarks need nginx.")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with TemporaryDirectory(prefix="indexwhen-bench-") as folder:
        host = Host(Path(folder), f"http{'s' if tls else ''}://127.0.0.1:{port}")
        configuration = host.folder / "nginx.conf"
        configuration.write_text(
            _NGINX.format(port=port, listen="ssl" if tls else "", directives=directives, shared=shared)
        )
        with subprocess.Popen([program, "-p", folder, "-c", configuration]) as server:
            try:
                while not (host.folder / "nginx.pid").exists():
                    assert server.poll() is None, "nginx did not start"
                    sleep(0.02)
                yield host
            finally:
                server.terminate()
