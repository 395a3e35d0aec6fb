"""The real `quizgen host`, on loopback: killed in the middle of a sitting, and behind the proxy of docs/hosting.md."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect
from sitting_support import answers, build, hosting, scripts

from quizgen import api

GUIDE = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
SHOWN = """state => Object.fromEntries([...document.querySelectorAll(`.box-note[data-state=${state}]`)]
    .map((note) => [note.previousElementSibling.name, note.previousElementSibling.value]))"""


def soon(attempt):
    """The first result of `attempt` that is true."""
    for _ in range(600):
        with suppress(ConnectionRefusedError):
            if result := attempt():
                return result
        time.sleep(0.05)
    raise AssertionError("it never happened")


def hand_in(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#hand-in")
    page.wait_for_selector("#receipt")


def test_a_killed_server_loses_nothing_that_was_shown_as_saved(browser, tmp_path):
    exam, typed = build(tmp_path, students=1), {f"q1.alpha.{t}.{i}": f"0.{t}{i}5" for t in range(3) for i in range(3)}
    edits = iter(typed.items())
    with browser.new_context() as laptop, browser.new_context() as phone:
        page = laptop.new_page()
        with hosting(exam, "--port", 0) as site:
            listed = (exam / "instructor/links.csv").read_text()
            page.goto(link := listed.split(",")[-1].strip())
            page.click("#start")
            for _, (field, text) in zip(range(5), edits, strict=False):
                page.fill(f'[name="{field}"]', text)
            page.wait_for_selector(".box-note[data-state=saved]")
        for field, text in edits:
            page.fill(f'[name="{field}"]', text)
        page.wait_for_selector(".box-note[data-state=unsaved]")
        saved, unsaved = (page.evaluate(SHOWN, state) for state in ("saved", "unsaved"))
        assert saved and len(unsaved) >= 4 and saved | unsaved == typed
        page.close()

        with hosting(exam, "--port", urlsplit(site).port):
            assert (exam / "instructor/links.csv").read_text() == listed
            (elsewhere := phone.new_page()).goto(link)
            assert elsewhere.evaluate(SHOWN, "saved").items() >= saved.items()
            (page := laptop.new_page()).goto(link)
            hand_in(page)
            (script,) = soon(lambda: scripts(exam))
    assert answers(script) == typed


@contextmanager
def proxy(nginx, folder, port, upstream):
    """The guide's server block, with this test's ports and a certificate of its own."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=exams.localhost"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (block,) = re.findall(r"(?ms)^```nginx\n(.*?)^```", GUIDE)
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8100": upstream,
        "/etc/ssl/exams/fullchain.pem": certificate,
        "/etc/ssl/exams/privkey.pem": key,
        "exams.example.edu": "exams.localhost",
    }.items():
        assert theirs in block
        block = block.replace(theirs, str(ours))
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{settings} http {{ access_log {folder}/access.log; {scratch}\n{block} }}")
    with subprocess.Popen([nginx, "-e", folder / "error.log", "-c", folder / "nginx.conf"]) as process:
        try:
            soon(lambda: socket.create_connection(("127.0.0.1", port))).close()
            yield
        finally:
            process.kill()


def test_the_guide_s_proxy_carries_a_sitting_over_tls_and_logs_no_link(nginx, browser, tmp_path):
    exam = build(tmp_path, students=1)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (
        hosting(exam, "--port", 0, "--url", f"https://exams.localhost:{port}") as site,
        proxy(nginx, tmp_path, port, urlsplit(site).netloc),
        browser.new_context(ignore_https_errors=True) as context,
    ):
        assert urlsplit(site).hostname == "127.0.0.1"
        ((link,), page) = api.links(exam), context.new_page()
        page.goto(link.link)
        page.click("#start")
        page.fill("textarea", essay := "汉" * 20_000)
        expect(page.locator("textarea + .box-note")).to_have_text("saved", timeout=15_000)
        hand_in(page)
        assert page.url == link.link and page.url.startswith("https://exams.localhost")
        (script,) = soon(lambda: scripts(exam))
    assert answers(script) == {"q4.text": essay}
    assert not any(link.link[-32:] in log.read_text() for log in tmp_path.glob("*.log"))
