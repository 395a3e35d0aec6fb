"""The marking desk for tests: as a command that can be killed, or inside the test, used through its pages' own forms."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from werkzeug.datastructures import MultiDict

from quizgen.web.desk import regrader
from quizgen.web.desk.app import create_app
from quizgen.web.desk.board import Board
from quizgen.web.desk.exam_files import ExamFiles
from quizgen.web.desk.jobs import Jobs
from quizgen.web.desk.markers import Markers
from quizgen.web.desk.site import Desk


@contextmanager
def desk_command(port=0):
    """The links of the lead and of one more marker. The command is killed, not stopped."""
    command = [sys.executable, "-m", "quizgen", "desk", "exam", "--port", str(port), "--marker", "Second"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as desk:
        try:
            yield [desk.stdout.readline().split()[0] for _ in range(2)]
        finally:
            desk.kill()


class _BoardInThreads(Board):
    """A process takes seconds to start."""

    def _pool(self, share):
        regrader._own[:] = [regrader.Regrader(self._folder, 0, 1)]
        return ThreadPoolExecutor(1)


@contextmanager
def desk_inside():
    """The lead and one more marker, at the desk of `exam`."""
    files = ExamFiles(Path("exam").resolve())
    markers = Markers(files.instructor)
    markers.add("Second")
    with closing(_BoardInThreads(files.folder, 1)) as board:
        app = create_app(Desk(files, board, markers, Jobs()))
        yield [Visitor(app.test_client(), board, marker) for marker in markers.all()]


class Visitor:
    def __init__(self, client, board, marker):
        self.client, self.board, self.name, self.link = client, board, marker.name, f"/{marker.secret}/"

    def open(self, address="next"):
        """Once quizgen has marked all that was decided."""
        assert self.board.catch_up(30) or self.board.fault
        response = self.client.get(urljoin(self.link, address), follow_redirects=True)
        return Screen(self, response)


class Screen(HTMLParser):
    """A page as it was when it was opened. `forms` are pairs of an action and the fields that a browser would send."""

    def __init__(self, visitor, response):
        super().__init__()
        self.visitor, self.status, self.html = visitor, response.status_code, response.text
        self.forms, self.links, self.text, self.query, self._area = [], [], "", "", None
        self.feed(self.html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if "data-query" in given:
            self.query = urlsplit(given["data-address"]).query
        if tag == "form":
            self.forms.append((given.get("action"), MultiDict()))
        elif tag == "a":
            self.links.append(given["href"])
        elif tag == "textarea":
            self._area = given["name"]
        elif tag == "input" and "name" in given and (given.get("type") != "checkbox" or "checked" in given):
            self.forms[-1][1].add(given["name"], given.get("value", "on" * (given.get("type") == "checkbox")))

    def handle_data(self, data):
        self.text += data
        if self._area:
            self.forms[-1][1].add(self._area, data.removeprefix("\n"))
            self._area = None

    def form(self, action, **having):
        matching = (fields for name, fields in self.forms if name == action)
        return next(fields for fields in matching if all(having[key] in fields[key] for key in having)).copy()

    def send(self, action, having=None, **changes):
        """Fill in a form and send it. Returns the reply."""
        fields = self.form(action, **having or {})
        for name, value in changes.items():
            fields.setlist(name, value if isinstance(value, list) else [value])
        address = f"{self.visitor.link}{action}?{urlencode(parse_qsl(self.query))}"
        return self.visitor.client.post(address, data=fields).json

    @property
    def tasks(self):
        """For each tile, or for the written answer, the students and fields that it stands for."""
        (shown,) = (fields.getlist("shown") for _, fields in self.forms if "shown" in fields)
        return [[(task["student"], task["field"]) for task in json.loads(listed)] for listed in shown]

    @property
    def entries(self):
        return dict(zip((alike[0] for alike in self.tasks), self.form("tiles").getlist("entry"), strict=True))

    def settle(self, typed=()):
        """Confirm the tiles, having typed in those that `typed` names by student and field."""
        assert dict(typed).keys() <= self.entries.keys()
        return self.send("tiles", entry=list((self.entries | dict(typed)).values()))
