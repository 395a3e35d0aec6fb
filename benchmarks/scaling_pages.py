"""For scaling.py: a tour of each site that takes in every route. A request is known by its route and a note."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import scaling_inputs as inputs
from desk_support import Screen, desk_inside
from scaling_bench import Stage
from scaling_commands import MARKING, PROGRESS, RELEASE
from scaling_inputs import ABSENT, EXAM, RECORD, TWICE, TYPIST, right_boxes

from quizgen import api
from quizgen.exams.exam import open_exam
from quizgen.exams.record import reading
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import Paper, Slot
from quizgen.papers.variants import Dealer
from quizgen.web.practice import app as practice
from quizgen.web.practice import homework
from quizgen.web.practice.progress import Progress
from quizgen.web.practice.site import Site as Settings
from quizgen.web.sitting import app as hosted
from quizgen.web.sitting.hosting import HostedExam

ROUNDS = 3


class TimedClient:
    """Flask's test client, which keeps the milliseconds of each request, and refuses any that fails."""

    def __init__(self, app, bench):
        self.app, self.client, self.bench = app, app.test_client(), bench
        self.times, self.visited = defaultdict(list), set()

    def open(self, method, address, note="", **options):
        with self.bench.timing():
            reply = self.client.open(address, method=method, **options)
        assert reply.status_code < 400, f"{method} {address}: {reply.status} {reply.text[-500:]}"
        rule, _ = self.app.url_map.bind("localhost").match(urlsplit(address).path, method, return_rule=True)
        self.visited.add(route := route_of(method, rule))
        self.times[", ".join(filter(None, [route, note]))].append(1000 * self.bench.seconds)
        return reply

    def get(self, address, note=""):
        return self.open("GET", address, note)

    def post(self, address, note="", **options):
        return self.open("POST", address, note, **options)

    def unvisited(self):
        rules = self.app.url_map.iter_rules()
        routes = {route_of(method, rule) for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}}
        return sorted(routes - self.visited)


def route_of(method, rule):
    """Such as `GET /problem/NAME/SEED`."""
    pieces = (each.rpartition(":")[2].strip("<>").upper() if "<" in each else each for each in rule.rule.split("/"))
    return f"`{method} {'/'.join(pieces)}`"


def edits(boxes, page):
    """What a sitting's page posts for those of these boxes that it has."""
    stamp = time.time_ns() // 10**6
    typed = {field: text for field, text in boxes.items() if f'name="{field}"' in page}
    return {field: {"text": text, "stamp": stamp, "seen": {"page": stamp}} for field, text in typed.items()}


def tour_practice(bench, size):
    progress, catalogue = Progress(Path("progress.sqlite3")), Catalogue()
    client = TimedClient(practice.create_app(Settings(progress)), bench)
    source = bank.select(catalogue, "naive-bayes", level="medium")[0]
    for seed in range(size * ROUNDS, (size + 1) * ROUNDS):
        for address in ("/", "/topic/reduction", "/progress", "/next", "/homework", "/sheet", "/mock"):
            client.get(address)
        client.get("/static/math.woff2")
        (question,) = Dealer(Paper((Slot((source,)),)), str(seed)).variant()
        key = right_boxes([question.frozen()])
        client.get(problem := f"/problem/{source.id}/{seed}")
        for action, form in (("hint", {}), ("read", key), ("check", key), ("solution", key)):
            client.post(problem, action, data=form | {"action": action, "update": ""})
        client.get("/homework/naive-bayes", "the form")
        client.post("/homework/kmeans/cells", data={"given": "x", "text": "1 2\n3 4\n5 6"})
        client.get(own := homework.address_of(question), "with numbers")
        client.post(own, "check", data=key | {"action": "check", "update": ""})
        found = client.get(f"/sheet?make=1&seed={seed}", "drawing a mix").location
        client.get(found, "showing it")
        client.get(f"/download?{urlsplit(found).query}", "its PDF")
        client.get(f"/download?{urlsplit(found).query}&solutions=1", "its solutions")
        mock = client.post("/mock", data={"paper": "machine-learning"}).location
        page = client.get(mock, "the paper").text
        questions = progress.mocks("local", mock.rpartition("/")[2])[0].questions
        client.post(mock, "every box", json={"boxes": edits(right_boxes(questions), page)})
        client.post(mock, "handing in", json={"hand_in": True})
        client.get(mock, "marking it")
        client.post(f"{mock}/marks/{len(questions)}", data={"points": "5"})
    return client


def tour_host(bench, size):
    """Those who were absent sit the exam, and one of the others appeals."""
    links = {link.student: urlsplit(link.link).path for link in api.links(EXAM)}
    exam, served = open_exam(EXAM), HostedExam(EXAM)
    client = TimedClient(hosted.create_app([served]), bench)
    for student in ABSENT:
        link, variant = links[student], exam.assigned(student)
        draft, boxes = {"draft": f"hosted/{exam.id}/{variant.code}"}, right_boxes(variant.questions)
        client.get("/static/sitting.js")
        client.get(link, "before the start")
        client.post(f"{link}/start")
        page = client.get(link, "the paper").text
        client.post(f"{link}/draft", "every box", json=draft | {"boxes": edits(boxes, page)})
        client.post(f"{link}/draft", "one box", json=draft | {"boxes": edits({"q7.text": "Changed."}, page)})
        client.post(f"{link}/draft", "a check", json=draft | {"check": 4})
        client.post(f"{link}/draft", "handing in", json=draft | {"hand_in": True})
        client.get(link, "the receipt")
        client.get(links[TYPIST], "released marks")
        assert client.get(f"{links[TYPIST]}/marks.pdf").mimetype == "application/pdf"
        client.post(f"{links[TYPIST]}/appeal", data={"question": f"q{student}", "text": "Please look again."})
    return client


class Marker:
    """The lead at the desk. Each request waits until the class is marked, and each decision is undone."""

    def __init__(self, visitor, bench):
        self.visitor, self.client = visitor, TimedClient(visitor.client.application, bench)

    def get(self, page, note=""):
        assert self.visitor.board.catch_up(600), self.visitor.board.fault
        reply = self.client.get(self.visitor.link + page, note)
        assert reply.status_code == 200 or page == "next", page
        return reply

    def form(self, page, action, note=""):
        return Screen(self.visitor, self.get(page, note)).form(action).to_dict(flat=False)

    def post(self, page, form, note=""):
        assert self.visitor.board.catch_up(600), self.visitor.board.fault
        self.client.post(self.visitor.link + page, note, data=form)

    def decide(self, page, form):
        earlier = latest_action()
        self.post(page, {"seen": self.visitor.board.survey.seen} | form)
        assert latest_action() > earlier, f"{page} decided nothing"
        self.post("undo", {"action": latest_action()})
        assert self.visitor.board.catch_up(600), self.visitor.board.fault


def latest_action():
    with reading(RECORD) as record:
        return max((action.number for action in record.actions(most=1)), default=0)


def tour_desk(bench, size):
    with reading(RECORD) as record:
        field = record.entries().pages[1].boxes[0].field
    with desk_inside() as (lead, _):
        marker, own = Marker(lead, bench), urlencode({"student": TYPIST})
        for _ in range(ROUNDS):
            marker.client.get("/static/desk.css")
            for page in ("", "next", "history", "markers", "return", "file?name=results.xlsx"):
                marker.get(page)
            marker.get(f"page?page=2&field={field}")
            marker.get(f"picture?page=2&field={field}")
            marker.post("hold", {"held": ""})
            marker.post("markers", {"name": "Third"})
            marker.post("return", {"take back": "1"}, "taking a release back")
            marker.decide("tiles", marker.form("tiles?queue=wrong", "tiles"))
            marker.decide("written", marker.form("written", "written") | {"score": "1"})
            marker.decide("rubric", marker.form("written", "rubric") | {"text-": "Is clear.", "points-": "1"})
            marker.decide("stray", marker.form("stray", "stray") | {"owner": TYPIST})
            marker.decide("absent", marker.form("absent", "absent"))
            rivals = f"script?student={TWICE}"
            marker.decide(f"choose?student={TWICE}", marker.form(rivals, "choose"))
            marker.decide(f"accept?student={TWICE}", marker.form(rivals, "accept"))
            marker.decide(f"owner?student={TWICE}", marker.form(rivals, "owner") | {"owner": ABSENT[0]})
            script = f"script?{own}&question=4"
            marker.decide(f"score?{own}", marker.form(script, "score") | {"score": "1", "comment": "Appeal"})
            marker.decide(f"answer?{own}", marker.form(script, "answer"))
            marker.decide(f"variant?{own}", {"code": open_exam(EXAM).assigned(TYPIST).code})
            marker.decide(f"reply?{own}", {"field": "q4", "reply": "The mark stands."})
            marker.decide(f"excuse?{own}", {})
            marker.post(f"later?{own}&queue=loose", {})
    return marker.client


@dataclass(frozen=True)
class Site:
    start: Stage
    tour: Callable[..., TimedClient]

    def timed(self, bench, size):
        bench.enter(self.start, size)
        return self.tour(bench, size)


SITES = {
    "practice-site": Site(PROGRESS, tour_practice),
    "desk-site": Site(MARKING, tour_desk),
    "host-site": Site(RELEASE.done.then(inputs.with_checks), tour_host),
}
