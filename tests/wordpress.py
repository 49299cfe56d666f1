"""Try the plugin on Debian's WordPress, on loopback: `python -m tests.wordpress`.

It needs the packages wordpress, wordpress-theme-twentytwentyone, php-cli, php-mysql, php-xml and mariadb-server.
"""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.measure import heading, row
from tests.rig import KEY, ROOT, Rig
from tests.serving import SECRET, Served, free_port, until

CONFIG = """<?php
define('DB_NAME', 'wordpress'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:{folder}/db.socket'); define('DB_CHARSET', 'utf8mb4'); $table_prefix = 'wp_';
define('WP_HOME', '{url}'); define('WP_SITEURL', '{url}'); define('WP_DEFAULT_THEME', 'twentytwentyone');
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true); define('AUTOMATIC_UPDATER_DISABLED', true);
define('INDEXWHEN_HOOK', 'http://127.0.0.1:{hook_port}/hooks/generic'); define('INDEXWHEN_WEBHOOK_SECRET', '{secret}');
function wp_mail() {{ return true; }}
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
"""
HELPERS = """
function add($slug, $more = []) {
    $text = "<p>All about the $slug, which has " . strlen($slug) . " letters and the mark " . md5($slug) . ".</p>";
    $post = ['post_name' => $slug, 'post_title' => "The $slug", 'post_content' => $text, 'post_status' => 'publish'];
    return wp_insert_post($more + $post + ['post_author' => 1]);
}
function add_old($n) { add("pot-$n", ['post_date' => date('Y-m-d 12:00:00', 1700000000 + $n * 86400)]); }
function id($slug) { return get_page_by_path($slug, OBJECT, 'post')->ID; }
function set($slug, $fields) { wp_update_post(['ID' => id($slug)] + $fields); }
function edit($slug) { set($slug, ['post_content' => get_post(id($slug))->post_content . "<p>A new line on $slug.</p>"]); }
"""
REST_EDIT = """wp_set_current_user(1); $request = new WP_REST_Request('POST', '/wp/v2/posts/' . id('pot-6'));
$request->set_param('content', '<p>Rewritten in the block editor.</p>'); rest_do_request($request);"""
# What an editor does, and the pages that must then be sent. Listings may be sent beside them.
STEPS = {
    "Edit": ("edit('pot-1');", ["/pot-1/"]),
    "Edit through the REST API": (REST_EDIT, ["/pot-6/"]),
    "Publish": ("add('kiln');", ["/kiln/", "/"]),
    "Rename": ("set('pot-2', ['post_name' => 'jug']);", ["/pot-2/", "/jug/"]),
    "Back to draft": ("set('pot-3', ['post_status' => 'draft']);", ["/pot-3/"]),
    "Trash": ("wp_trash_post(id('pot-4'));", ["/pot-4/"]),
    "Delete for good": ("wp_delete_post(id('pot-5'), true);", ["/pot-5/"]),
    "Save a draft": ("add('later', ['post_status' => 'future', 'post_date' => '2099-01-01 00:00:00']);", []),
    "Scheduled publishing": ("wp_publish_post(id('later'));", ["/later/"]),
    "Bulk edit": ('foreach (range(10, 19) as $n) edit("pot-$n");', [f"/pot-{n}/" for n in range(10, 20)]),
}


@contextmanager
def running(*command, **options):
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0, **options
    )
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def is_listening(port):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


class WordPress:
    def __init__(self, rig, stack, hook_port):
        folder, port = rig.folder, free_port()
        self.root, self.url, self.env = folder / "www", f"http://127.0.0.1:{port}", rig.env
        database = ("--no-defaults", f"--datadir={folder}/db", f"--user={getpass.getuser()}")
        subprocess.run(["mariadb-install-db", *database, "--skip-test-db"], check=True, capture_output=True)
        local = f"--socket={folder}/db.socket"
        stack.enter_context(running("/usr/sbin/mariadbd", *database, local, "--skip-networking", "--skip-grant-tables"))
        create = ["mariadb", "--no-defaults", local, "-e", "CREATE DATABASE wordpress"]
        until(lambda: not subprocess.run(create, capture_output=True).returncode)
        subprocess.run(["cp", "-rL", "/usr/share/wordpress", self.root], capture_output=True)  # Some links dangle.
        (self.root / "wp-config.php").write_text(
            CONFIG.format(folder=folder, url=self.url, hook_port=hook_port, secret=SECRET)
        )
        (self.root / f"{KEY}.txt").write_text(KEY)
        install = "require ABSPATH . 'wp-admin/includes/upgrade.php'; wp_install('Pots', 'a', 'a@b.example', true);"
        self.php(install, before="define('WP_INSTALLING', true);")
        self.php("$wp_rewrite->set_permalink_structure('/%postname%/'); foreach (range(1, 40) as $n) add_old($n);")
        self.php("flush_rewrite_rules();")
        (self.root / "wp-content/mu-plugins").mkdir()
        shutil.copy(ROOT / "deploy/wordpress/indexwhen.php", self.root / "wp-content/mu-plugins")
        (folder / "router.php").write_text(
            f"<?php if (is_file('{self.root}' . $_SERVER['REQUEST_URI'])) return false; require '{self.root}/index.php';"
        )
        command = (
            "php",
            "-d",
            "opcache.enable_cli=1",
            "-S",
            f"127.0.0.1:{port}",
            "-t",
            self.root,
            folder / "router.php",
        )
        stack.enter_context(running(*command, env=self.env | {"PHP_CLI_SERVER_WORKERS": "4"}))
        until(lambda: is_listening(port))

    def php(self, code, before=""):
        """As one request would. Gives what it logged."""
        script = (
            f"$_SERVER['HTTP_HOST'] = '{self.url[7:]}'; {before} require '{self.root}/wp-load.php'; {HELPERS} {code}"
        )
        result = subprocess.run(["php", "-r", script], env=self.env, capture_output=True, text=True)
        assert result.returncode == 0, result
        return result.stderr


def step(rig, wordpress, server, name, code, wanted):
    def sent():
        return {url.removeprefix(wordpress.url) for url in rig.accepted}

    rig.accepted.clear()
    assert "indexwhen" not in wordpress.php(code)
    began = time.monotonic()
    assert bool(server.site["waiting_triggers"]) == bool(wanted)
    while not sent() >= set(wanted) and time.monotonic() < began + 30:
        time.sleep(0.02)
    seconds = time.monotonic() - began
    until(lambda: not server.site["waiting_triggers"])
    row(
        name,
        f"{seconds:.1f} s" if wanted else "No hook",
        " ".join(sorted(sent())),
        " ".join(sorted(set(wanted) - sent())),
    )
    return sent() >= set(wanted)


def main():
    with TemporaryDirectory() as folder, Rig(Path(folder)) as rig, ExitStack() as stack:
        port = free_port()
        wordpress = WordPress(rig, stack, port)
        site = [wordpress.url, *rig.flags]
        assert rig.cli("run", *site).code == 0
        assert "the hook failed" in wordpress.php("edit('pot-7');")  # The server is not there yet.
        retry = """foreach (_get_cron_array() as $hooks) foreach ($hooks['indexwhen_send'] ?? [] as $event)
            do_action_ref_array('indexwhen_send', $event['args']);"""
        heading("Step", "Until it was sent", "Sent", "Missed")
        with Served(rig, "--listen", f"127.0.0.1:{port}", arguments=site) as server:
            steps = {"Retry of a hook that failed": (retry, ["/pot-7/"])} | STEPS
            results = [step(rig, wordpress, server, name, *each) for name, each in steps.items()]
        assert all(results)


if __name__ == "__main__":
    main()
