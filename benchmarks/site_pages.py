"""How long one student waits for each page of the practice site, new to it and with years of progress.

python benchmarks/site_pages.py [--checks 0 500 5000]

The site is started on loopback for each size of progress. Problem pages are timed on every hard drawn problem of the bank.
The first visit to Progress works out what the site then keeps, as after an upgrade, so the pages are timed again after a restart.
"""

import argparse
import http.client
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from urllib.parse import urlencode, urlsplit

import numpy as np
from site_load import fields

from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.variants import Dealer
from quizgen.web.practice.progress import Check, Progress

CATALOGUE, SEED = Catalogue(), "31"
DRAWN = [source for source in bank.select(CATALOGUE) if source.given is None]
PAGES = ["/", "/topic/reduction", "/progress", "/next", "/sheet", "/homework/gaussian-boundary"]


def store(folder, checks):
    """Five checks a day, up to today. A fifth of them have one of their exercise's mistakes."""
    progress, rng = Progress(folder / "progress.sqlite3"), Random(0)
    for n in range(checks):
        source, is_wrong = rng.choice(DRAWN), rng.random() < 0.2
        mistake = rng.choice(CATALOGUE.exercise(source.exercise).mistakes).name if is_wrong else ""
        moment, share = time.time() - (checks - n) * 86_400 / 5, 0.5 if is_wrong else 1
        check = Check(moment, source.topic, source.exercise, f"{source.id}/{n}", share, False, mistake, is_wrong)
        progress.record("local", check, {"n": str(n)})


def requests():
    """Each request's label, address and form."""
    yield from ((page, page, None) for _ in range(10) for page in PAGES)
    for source in (source for source in DRAWN if source.level == "hard"):
        (question,) = Dealer(Paper((Slot((source,)),)), SEED).variant()
        key = {f: text for name, answer in question.key.items() for f, text in fields(f"q1.{name}", answer).items()}
        page = f"/problem/{source.id}/{SEED}"
        yield "Opening a problem", page, None
        for label, form in (("hint", {}), ("check", key), ("solution", key)):
            yield f"Its {label}", page, urlencode(form | {"action": label, "update": ""})


def timed(folder, listed):
    command = [sys.executable, "-m", "quizgen", "serve", "--port", "0", "--no-browser", "--data", folder]
    times = defaultdict(list)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            connection = http.client.HTTPConnection("127.0.0.1", urlsplit(server.stdout.readline().strip()).port)
            for label, address, form in listed:
                start, headers = time.perf_counter(), {"Content-Type": "application/x-www-form-urlencoded"}
                connection.request("POST" if form else "GET", address, form, headers)
                reply = connection.getresponse()
                reply.read()
                assert reply.status < 400, address
                times[label].append((1000 * (time.perf_counter() - start), address))
        finally:
            server.kill()
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", type=int, nargs="+", default=[0, 500, 5000])
    listed = list(requests())
    print("| Stored checks | Request | Median, ms | Longest, ms | At |\n|--:|---|--:|--:|---|")
    for checks in parser.parse_args().checks:
        with tempfile.TemporaryDirectory() as folder:
            store(Path(folder), checks)
            first = timed(folder, listed)
            again = timed(folder, [(f"{page} after a restart", page, None) for page in PAGES])
            for label, times in (first | again).items():
                (longest, address), median = max(times), np.median([ms for ms, _ in times])
                print(f"| {checks} | {label} | {median:.0f} | {longest:.0f} | {address} |", flush=True)


if __name__ == "__main__":
    main()
