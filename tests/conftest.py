import gc
import os
import pickle
import shutil
from dataclasses import replace

import pytest
from hypothesis import settings
from practice_support import address, app, client, page, progress  # noqa: F401 (fixtures)

from quizgen import parallel
from quizgen.cli.main import main
from quizgen.reports.digests import PROGRAM, Digests

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
"""The first has no windows or toolbars, so a tab costs it less than half."""


def pytest_configure():
    """The test processes start after this. They fill the cores, so a library's own threads would only spin."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every command that a test starts would compile quizgen anew.
    parallel.collect_garbage_seldom()


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def pools_only_on_request(monkeypatch):
    """Work for one process a core is done in this one, but pickled as if it were sent. A stated number is honoured."""
    spread = parallel.Workers.map

    def sent(value):
        return pickle.loads(pickle.dumps(value))

    def in_turn(workers, task, items, label):
        if workers.count or len(items) < parallel.FEWEST_FOR_A_POOL:
            return spread(workers, task, items, label)
        return map(sent, spread(replace(workers, count=1), sent(task), sent(items), label))

    monkeypatch.setattr(parallel.Workers, "map", in_turn)


@pytest.fixture(autouse=True, scope="session")
def own_source_read_once():
    """Every grading takes a checksum of all of quizgen's files, which no test changes."""
    contents, digests = Digests._contents, Digests()
    known = {root: contents(digests, root) for root in PROGRAM}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Digests, "_contents", lambda digests, root: known.get(root) or contents(digests, root))
        yield


@pytest.fixture
def quizgen(capsys, tmp_path, monkeypatch):
    """Run the command in a scratch folder; returns its exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def chinese_font():
    import typst

    if not any("CJK" in family or family in ("Songti SC", "SimSun") for family in typst.Fonts().families()):
        _missing("no Chinese font is installed (Debian: fonts-noto-cjk)")


@pytest.fixture(scope="session")
def browser():
    executable = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not executable:
        _missing("no Chromium is installed (Debian: chromium-headless-shell), so the browser tests cannot run")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=executable)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def nginx():
    executable = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not executable or not shutil.which("openssl"):
        _missing("nginx or openssl is not installed (Debian: nginx-light, openssl), so the proxy cannot be tested")
    return executable


def _missing(reason):
    (pytest.fail if os.environ.get("QUIZGEN_NO_SKIPS") else pytest.skip)(reason)
