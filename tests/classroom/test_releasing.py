"""`quizgen release`: what a link shows before and after it, and appeals."""

import io
import shutil
import threading
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from exam_support import INSTRUCTOR, QUICK, RESULTS, exported, grade, rows_of, table
from return_support import PAPER, RIGHT, add_scan, build, build_and_mark, decide, text_of
from werkzeug.serving import make_server

from quizgen import api
from quizgen.exams.drafts import Draft
from quizgen.exams.entries import Decision
from quizgen.exams.record import locked_record, reading
from quizgen.web.sitting import marks
from quizgen.web.sitting.app import create_app
from quizgen.web.sitting.hosting import HostedExam

SOLUTION = "Five has no divisor."
RECORD = INSTRUCTOR / "record.sqlite3"


class Site:
    """The exam's site, with each student's link."""

    def __init__(self):
        self.hosted = HostedExam(Path("exam").resolve())
        self.links = {link.student: urlsplit(link.link).path for link in self.hosted.publish_links()}
        self.app = create_app([self.hosted])
        self.client = self.app.test_client()

    def page(self, student):
        return self.client.get(self.links[student]).text

    def pdf(self, student):
        response = self.client.get(f"{self.links[student]}/marks.pdf")
        return text_of(io.BytesIO(response.data)) if response.mimetype == "application/pdf" else None

    def shows_nothing_to(self, student):
        return SOLUTION not in self.page(student) and self.pdf(student) is None

    def appeal(self, student, text, question="q3"):
        return self.client.post(f"{self.links[student]}/appeal", data={"question": question, "text": text})

    def start(self, student, /, **form):
        self.client.post(f"{self.links[student]}/start", data=form)


@pytest.fixture
def open_site(quizgen):
    opened = []
    yield lambda: opened.append(Site()) or opened[-1]
    for site in opened:
        with site.hosted.sittings:
            pass


@pytest.fixture(scope="module")
def released_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("released"))
        build_and_mark()
        assert api.release("exam").new == ["0101", "0102"]
        return Path.cwd()


@pytest.fixture
def site(released_once, open_site, tmp_path):
    shutil.copytree(released_once, tmp_path, dirs_exist_ok=True)
    return open_site()


def filed():
    with reading(RECORD) as record:
        return [(each.student, each.who, each.field, each.value) for each in record.decisions("appeal")]


def test_a_link_shows_its_own_student_s_script_once_that_is_released(open_site, quizgen):
    build_and_mark()
    site = open_site()
    api.return_scripts("exam")
    assert site.shows_nothing_to("0102") and site.appeal("0102", "Early.").status_code == 422
    status, out, _ = quizgen("release", "exam", "--workers", 1)
    assert status == 0 and "not settled: needs a hand mark: 0103" in out
    for shown in (site.page("0102"), site.pdf("0102")):
        assert all(said in shown for said in ("Student Two", "8 / 10", "Say why.", SOLUTION))
        assert "Student One" not in shown
    assert site.shows_nothing_to("0103") and site.appeal("0103", "Unsettled.").status_code == 422
    assert site.client.get(f"/s/{'0' * 32}/marks.pdf").status_code == 404 and not filed()


def test_a_changed_mark_is_not_seen_until_it_is_released(site):
    site.appeal("0102", "The method is sound.", "q1")
    api.override("exam", "0102", 1, 5, "So it is.")
    assert "8 / 10" in site.page("0102")
    api.return_scripts("exam")
    page = site.page("0102")
    assert "being looked at again" in page and "The method is sound." in page and "So it is." not in page
    assert site.shows_nothing_to("0102") and "10 / 10" in site.page("0101")
    assert api.release("exam").new == ["0102"]
    assert "9 / 10" in site.page("0102") and "So it is." in site.pdf("0102")


def test_a_grade_that_waits_again_is_hidden(site):
    grade(marks=[table("later.csv", {"student": "0102", "q3.score": "?"})])
    assert site.shows_nothing_to("0102")


def test_results_that_were_deleted_come_back_with_the_next_release(site):
    shutil.rmtree(RESULTS)
    assert site.shows_nothing_to("0101")
    assert api.release("exam").new == [] and "10 / 10" in site.page("0101")


def test_taking_back(site, quizgen):
    assert quizgen("release", "exam", "--take-back", "0102", "0103")[0] == 2 and SOLUTION in site.page("0102")
    assert api.take_back("exam", "102") == ["0102"]
    assert site.shows_nothing_to("0102") and SOLUTION in site.page("0101")
    refused = site.appeal("0102", "Written just before.")
    assert "Written just before.</textarea>" in refused.text and SOLUTION not in refused.text and not filed()
    assert quizgen("release", "exam", "--take-back")[0] == 0 and site.shows_nothing_to("0101")


def test_who_has_seen_the_solutions_cannot_start_the_paper(site):
    site.start("0101")
    site.start("0103")
    assert [sitting.student for sitting in site.hosted.sittings.all()] == ["0103"]


def test_scripts_are_held_back_while_another_student_can_sit_their_questions(open_site):
    build("due = 2020-01-01T00:00:00Z" + PAPER)
    grade(marks=[table("marks.csv", {"student": "0101", "q1.score": 1, "q2.score": 1, "q3.score": 1})])
    api.extend("exam", "0103", due="2199-01-01 00:00")
    held, site = api.release("exam"), open_site()
    assert (held.students, held.held_for) == ([], ["0103"]) and site.shows_nothing_to("0101")
    site.start("0103")
    assert api.release("exam").held_for == ["0103"]
    assert api.release("exam", anyway=True).students == ["0101"] and SOLUTION in site.page("0101")
    assert api.release("exam").students == ["0101"] and site.shows_nothing_to("0103")


def test_papers_with_their_own_numbers_hold_nobody_back(quizgen):
    build('[[question]]\nexercise = "hmm-forward"')
    grade(marks=[table("marks.csv", {"student": "0101", "q1.score": 1})])
    assert api.release("exam").students == ["0101"]


def test_of_two_sittings_under_one_id_the_chosen_is_released_under_its_own_name(open_site, quizgen):
    Path("paper.toml").write_text(PAPER)
    codes = api.build("paper.toml", "exam", variants=2, **QUICK).codes
    site = open_site()
    for code, name in zip(codes, ["Ann Ames", "Bob Burr"], strict=True):
        site.start(code, student="0101", name=name)
        with site.hosted.sittings.transaction():
            sitting = site.hosted.sittings.of(code)
            site.hosted.sittings.put(replace(sitting, draft=Draft(RIGHT), ended=sitting.started))
    api.choose("exam", "0101", 2)
    grade(settle=True)
    api.release("exam", anyway=True)
    for shown in (site.page(codes[1]), site.pdf(codes[1])):
        assert "Bob Burr" in shown and "Ann Ames" not in shown
    assert "released to them, with its solutions" in quizgen("reopen", "exam", codes[1])[2]


def test_with_no_roster_typing_another_s_id_shows_nothing(open_site):
    Path("paper.toml").write_text(PAPER)
    own, other = api.build("paper.toml", "exam", variants=2, **QUICK).codes
    site = open_site()

    def sit(code):
        site.start(code, student="0101")
        with site.hosted.sittings.transaction():
            sitting = site.hosted.sittings.of(code)
            site.hosted.sittings.put(replace(sitting, ended=sitting.started))

    sit(own)
    grade(table("a.csv", {"student": "0101", "variant": own} | RIGHT, {"student": "0102", "variant": own} | RIGHT))
    grade(settle=True)
    released = api.release("exam", anyway=True)
    assert released.students == ["0101"] and "no roster" in released.left_out["0102"]
    sit(other)
    assert SOLUTION in site.page(own) and site.shows_nothing_to(other)


def test_an_appeal_is_kept_once_holds_nothing_up_and_gets_its_reply(site):
    text = "=See <b>line 2</b>\r\n<!--appeals q1-->\x1b[2J"
    assert [site.appeal("0102", text).status_code for _ in range(2)] == [303, 303]
    assert filed() == [("0102", "0102", "q3", text.replace("\r", ""))]
    (note,) = (note for note in grade().review if note.kind == "appeal")
    assert (note.student, note.where, note.status) == ("0102", "q3", "note") and "\x1b" not in note.message
    assert any("See <b>line 2</b>" in str(row) for row in rows_of(RESULTS / "review.csv")) and exported()["0102"] == 8
    assert (
        "&lt;b&gt;line 2" in site.page("0102") and SOLUTION in site.page("0102") and "line 2" not in site.page("0101")
    )
    decide(Decision("reply", "0102", "q3", "It is <not> there."))
    assert "It is &lt;not&gt; there." in site.page("0102") and all(note.kind != "appeal" for note in grade().review)
    with locked_record(RECORD) as record:
        record.decide([Decision("withdrawal", value=str(record.extent[0]))])
    assert "It is &lt;not" not in site.page("0102")


def test_an_appeal_that_is_not_taken_comes_back_whole(site, monkeypatch):
    def refused(text, cause):
        page = site.appeal("0102", text).text
        return f">{text}</textarea>" in page and cause in page

    assert refused("x" * 2001, "Shorten it") and site.appeal("0102", "Any", "q4").status_code == 400
    monkeypatch.setattr(marks, "PATIENCE", 1)
    with locked_record(RECORD):
        assert refused("While a command runs.", "the site is busy")
    for text in ("x" * 2000, "Second", "Third"):
        site.appeal("0102", text)
    assert refused("Fourth", "3 appeals at most") and len(filed()) == 3
    assert site.appeal("0102", "Fourth", "q1").status_code == 303


def test_a_scanned_script_is_read_and_appealed_against_on_a_phone(page, open_site):
    build(roster=[{"student": "0101", "name": "Student One"}], formats=["pdf"], skip=["solutions", "keys"])
    add_scan("0101", {"q1.P": "0.2156", "q2.choice": "B", "q3.text": "ink"})
    grade(settle=True)
    api.release("exam")
    site = open_site()
    server = make_server("127.0.0.1", 0, site.app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(f"http://127.0.0.1:{server.port}{site.links['0101']}")
        scan = page.locator(".scan").last
        assert scan.locator("path.correct").count() == 2 and scan.locator("svg").bounding_box()["width"] < 360
        scan.get_by_label("Enlarge").check()
        assert scan.locator("svg").bounding_box()["width"] > 800
        for question, text in (("q1", "Not finished yet"), ("q3", "It is on the back.")):
            page.click(f"#appeals-{question} summary")
            page.fill(f"#appeals-{question} textarea", text)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360 and not faults
        page.route("**/appeal", lambda route: route.abort(), times=1)
        with page.expect_event("requestfailed"):
            page.click("#appeals-q3 button")
        page.wait_for_url("chrome-error://**")
        page.goto(f"http://127.0.0.1:{server.port}{site.links['0101']}")
        page.dblclick("#appeals-q3 button")
        page.wait_for_selector("#appeals-q3 .sent")
        page.wait_for_load_state()
        assert filed() == [("0101", "0101", "q3", "It is on the back.")]
        assert [page.input_value(f"#appeals-{q} textarea") for q in ("q1", "q3")] == ["Not finished yet", ""]
    finally:
        server.shutdown()
