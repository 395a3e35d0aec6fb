"""`quizgen host`: serve some exams in one process, and keep filing their sittings."""

import select
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from quizgen.errors import InputError
from quizgen.exams import links
from quizgen.web import server
from quizgen.web.sitting.app import create_app
from quizgen.web.sitting.hosting import HostedExam

THREADS = 4
MOST_CONNECTIONS = 4000
"""A browser opens up to six, and keeps them."""
IDLE_SECONDS = 30


def host(folders: Sequence[Path], *, host: str, port: int, names: Sequence[str], url: str | None) -> None:
    """An exam remembers its `url`, so a restart without one gives the same links."""
    site = url and links.site_url(url)
    exams = [HostedExam(folder) for folder in {folder.resolve(): folder for folder in folders}.values()]
    _require_own_links(exams)
    listener, address = server.listen(host, port)
    written = []
    for exam in exams:
        exam.sittings.set("address", address)
        if site is not None:
            exam.sittings.set("url", site)
        written.append(f"{exam.instructor / links.FILE}: {len(exam.publish_links())} links")
        for job in (exam.keep_filing, exam.prepare_papers):
            threading.Thread(target=job, daemon=True).start()
    public = [name for exam in exams if (name := urlsplit(exam.sittings.setting("url")).hostname)]
    app = create_app(exams, server.shared_names(host, [*names, *public]))
    print(address, flush=True)
    print(*written, "Send each student their own link. Press Ctrl-C to stop.", sep="\n", file=sys.stderr, flush=True)
    server.run(app, listener, THREADS, channel_timeout=IDLE_SECONDS, cleanup_interval=5, **_room_for_a_class())
    for exam in exams:
        with exam.sittings:
            exam.file()


def _require_own_links(exams: Sequence[HostedExam]) -> None:
    owners: dict[str, Path] = {}
    for exam in exams:
        for (secret,) in exam.sittings.run("SELECT secret FROM link WHERE revoked IS NULL"):
            if owners.setdefault(secret, exam.folder) != exam.folder:
                raise InputError(f"this is a copy of {owners[secret]}, with the same links; host one", str(exam.folder))


def _room_for_a_class() -> dict[str, object]:
    """More connections than `select` can watch, and than a process may usually open. Windows has to do without."""
    if sys.platform == "win32" or not hasattr(select, "poll"):
        return {}
    import resource

    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS if most == resource.RLIM_INFINITY else min(most, 2 * MOST_CONNECTIONS)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, wanted), most))
        files = wanted
    return {"asyncore_use_poll": True, "connection_limit": min(files // 2, MOST_CONNECTIONS)}
