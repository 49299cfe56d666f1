"""Reads a deploy's pages and sitemaps out of a git clone, with no checkout."""

import io
import subprocess

from tests.accuracy.labels import Unusable


def clone_name(site):
    return site.repository.replace("/", "+")


def find_clone(folder, site):
    """The git directory in or just under FOLDER/OWNER+NAME, bare or not."""
    top = folder / clone_name(site)
    for objects in [*top.glob("objects"), *top.glob("*/objects"), *top.glob("*/.git/objects")]:
        if (objects.parent / "HEAD").is_file():
            return objects.parent
    return None


def files_of(clone, commit, root=""):
    """Each page and sitemap by its path on the site."""
    blobs = {}
    for entry in _git(clone, "ls-tree", "-rz", "--end-of-options", f"{commit}:{root}").split(b"\0"):
        facts, _, name = entry.partition(b"\t")
        if name.endswith((b".html", b".xml")) and b" blob " in facts:
            blobs["/" + name.decode(errors="replace")] = facts.split()[2]
    stream = io.BytesIO(_git(clone, "cat-file", "--batch", given=b"\n".join(blobs.values())))
    files = {}
    for path in blobs:
        size = stream.readline().split()[-1]
        if not size.isdigit():
            raise Unusable(f"{clone} lacks {path} at {commit}")
        files[path] = stream.read(int(size) + 1)[:-1]
    return files


def _git(clone, *arguments, given=None):
    done = subprocess.run(["git", "--git-dir", clone, *arguments], input=given, capture_output=True, check=False)
    if done.returncode:
        raise Unusable(f"{clone} cannot be read: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
