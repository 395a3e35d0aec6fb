"""In Chromium, the ways in which a draft could be lost: in the mock exam, in a hosted exam and on the HTML paper."""

import json
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from sitting_support import PAPER, Clock, answers, build, frozen, scripts, set_terms
from werkzeug.serving import make_server

from quizgen import api
from quizgen.intake.filing import file_sittings
from quizgen.papers.catalogue import Catalogue
from quizgen.web.practice import app as practice
from quizgen.web.practice.progress import Progress
from quizgen.web.practice.site import Site
from quizgen.web.sitting import app as hosted
from quizgen.web.sitting.hosting import HostedExam

A, B, C, D, BOUNDARY = "q1.alpha.0.0", "q1.alpha.0.1", "q1.alpha.0.2", "q1.P", "q2.boundary"
ESSAY = "q4.text"
everywhere = pytest.mark.parametrize("place", ["mock", "hosted", "paper"], indirect=True)
served = pytest.mark.parametrize("place", ["mock", "hosted"], indirect=True)


class Server:
    """On loopback, in a thread. It comes back on the same port."""

    def __init__(self, app):
        self.app, self.port = app, 0
        self.up()

    def up(self):
        self.running = make_server("127.0.0.1", self.port, self.app, threaded=True)
        self.port, self.address = self.running.port, f"http://127.0.0.1:{self.running.port}"
        threading.Thread(target=self.running.serve_forever, args=(0.01,), daemon=True).start()

    def down(self):
        self.running.shutdown()
        self.running.server_close()


class Mock:
    def __init__(self, folder):
        (folder / "papers").mkdir()
        (folder / "papers/short.toml").write_text(PAPER)
        self.progress = Progress(folder / "progress.sqlite3")
        self.server = Server(practice.create_app(Site(self.progress, Catalogue((folder,)))))

    def before_the_start(self, page):
        page.goto(f"{self.server.address}/mock")
        return page.get_by_role("button", name="Short quiz")

    def begin(self, page):
        self.before_the_start(page).click()
        page.wait_for_selector("#clock")

    def count(self):
        return len(self.progress._run("SELECT id FROM mock"))

    def handed_in(self, page):
        page.wait_for_selector("#score")
        (mock,) = self.progress.mocks("local", page.url.rpartition("/")[2])
        return mock.draft.answers


class Hosted(Mock):
    """Each test has the next student."""

    def __init__(self, folder, students=12):
        self.exam = build(folder, students=students)
        self.links, self.server = iter(api.links(self.exam)), Server(hosted.create_app([HostedExam(self.exam)]))

    def before_the_start(self, page):
        self.link = next(self.links)
        page.goto(self.server.address + urlsplit(self.link.link).path)
        return page.get_by_role("button", name="Start")

    def count(self):
        return sum(row.state != "not started" for row in api.sittings(self.exam))

    def handed_in(self, page):
        page.wait_for_selector("#receipt")
        file_sittings(self.exam)
        (script,) = (script for script in scripts(self.exam) if script.student == self.link.student)
        return answers(script)


class Paper:
    def __init__(self, folder, **options):
        self.exam = build(folder, formats=["html"], **options or {"students": 1})
        self.address = next((self.exam / "students").iterdir()).as_uri()

    def begin(self, page):
        page.goto(self.address)

    def file(self, page):
        with page.expect_download() as download:
            page.get_by_role("button", name="Save my answers").click()
        return json.loads(Path(download.value.path()).read_bytes())

    def handed_in(self, page):
        return self.file(page)["answers"]


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    made = {kind.__name__.lower(): kind(tmp_path_factory.mktemp("drafts")) for kind in (Mock, Hosted, Paper)}
    yield made
    for name in ("mock", "hosted"):
        made[name].server.down()


@pytest.fixture
def place(places, request):
    return places[request.param]


@pytest.fixture(scope="module")
def shared_context(browser):
    with browser.new_context(viewport={"width": 360, "height": 640}) as context:
        yield context


@pytest.fixture
def tab(shared_context):
    """Opens a tab. They share one browser's storage, which is emptied after each test."""
    errors = []

    def opened(address=None):
        page = shared_context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        if address:
            page.goto(address)
        return page

    yield opened
    for page in shared_context.pages:
        page.evaluate("try { localStorage.clear() } catch {}")
        page.close()
    shared_context.clear_cookies()
    assert not errors


def box(page, field):
    return page.locator(f'[name="{field}"]')


def shown_as(page, field, state):
    look_again(page)
    page.wait_for_function(
        "([id, state]) => document.getElementById(id).dataset.state === state", arg=[f"{field}-note", state]
    )


def hand_in(page):
    if page.locator("#hand-in").count():
        page.click("#hand-in")


def type_id(page, student):
    box(page, "student").fill(student)
    page.keyboard.press("Tab")


def offers(page):
    return page.locator(".part .offer .verbatim")


def look_again(page):
    """As when the student comes back to the tab, so that the test need not wait for its next request."""
    page.evaluate("dispatchEvent(new Event('focus'))")


@everywhere
def test_two_tabs_merge(place, tab):
    place.begin(first := tab())
    second = tab(first.url)
    for field, text in {A: "0.1", B: "0.2", C: "0.3"}.items():
        box(first, field).fill(text)
    first.check('[name="q3.choice"][value="A"]')
    box(second, D).fill("0.4")
    expect(box(second, C)).to_have_value("0.3")
    box(second, C).fill("")
    second.check('[name="q3.choice"][value="C"]')
    expect(box(first, C)).to_have_value("")
    shown_as(first, D, "saved")
    hand_in(second)
    assert place.handed_in(second) == {A: "0.1", B: "0.2", D: "0.4", "q3.choice": "A, C"}


@served
def test_typing_over_stale_text_on_another_device_loses_neither(place, tab, browser):
    place.begin(first := tab())
    box(first, ESSAY).fill("Intro.")
    shown_as(first, ESSAY, "saved")
    with browser.new_context(storage_state={"cookies": first.context.cookies()}) as device:
        (second := device.new_page()).goto(first.url)
        device.set_offline(True)
        box(first, ESSAY).fill("Intro. <b>More.")
        shown_as(first, ESSAY, "saved")
        expect(offers(first)).to_have_count(0)
        second.evaluate("void (Date.now = ((now) => () => now() + 60_000)(Date.now))")  # A minute later.
        box(second, ESSAY).fill("Intro. PS")
        second.on("dialog", lambda dialog: dialog.accept())
        hand_in(second)
        device.set_offline(False)
        shown_as(second, ESSAY, "saved")
        expect(offers(second)).to_have_text(["Intro. <b>More."])
    look_again(first)
    expect(box(first, ESSAY)).to_have_value("Intro. PS")
    box(first, ESSAY).fill("Intro. PS!")
    first.reload()
    first.get_by_role("button", name="Swap the two").click()
    expect(offers(first)).to_have_text(["Intro. PS!"])
    first.get_by_role("button", name="Discard this one").click()
    expect(first.locator("#offers")).to_be_hidden()
    hand_in(first)
    assert place.handed_in(first) == {ESSAY: "Intro. <b>More."}
    expect(first.locator("#aside, #unsent li")).to_have_count(0)


@pytest.mark.parametrize("place", ["paper"], indirect=True)
def test_typing_in_a_tab_that_missed_an_edit_loses_neither(place, tab):
    (asleep := tab()).add_init_script("addEventListener('storage', (event) => event.stopImmediatePropagation())")
    place.begin(asleep)
    box(first := tab(place.address), ESSAY).fill("An essay.")
    asleep.wait_for_function("localStorage.length")
    box(asleep, ESSAY).fill("PS")
    expect(box(first, ESSAY)).to_have_value("PS")
    first.reload()
    for page in (first, asleep):
        expect(offers(page)).to_have_text(["An essay."])


def test_the_clock_runs_to_the_due_time_and_late_changes_need_one_agreement(tab, tmp_path, monkeypatch):
    clock, place = Clock(monkeypatch), Hosted(tmp_path, students=1)
    due = set_terms(place.exam, 'late_penalty = { per_day = "10%", days = 3 }', due=10)["due"]
    clock.go_to(due, seconds=-9 * 60 - 30)
    try:
        place.begin(page := tab())
        assert page.inner_text("#clock").startswith("10:") and page.locator("#late").is_hidden()
        page.context.set_offline(True)
        box(page, A).fill("0.1")
        clock.advance(minutes=15)
        page.context.set_offline(False)
        look_again(page)
        expect(page.locator("#late")).to_contain_text("Changes are now late: they cost 10%")
        expect(page.locator("#status")).to_contain_text("did not arrive in time", use_inner_text=True)
        expect(box(page, B)).not_to_be_editable()
        page.click("#agree")
        shown_as(page, A, "saved")
        page.reload()
        box(page, B).fill("0.2")
        hand_in(page)
        assert place.handed_in(page) == {A: "0.1", B: "0.2"}
        expect(page.locator("#receipt")).to_contain_text("This is late")
    finally:
        place.server.down()


@served
def test_an_idle_tab_on_another_device_hands_in_what_was_typed_and_nothing_late(place, tab, browser, monkeypatch):
    clock = Clock(monkeypatch)
    place.begin(busy := tab())
    with browser.new_context() as device:
        (idle := device.new_page()).goto(busy.url)
        box(busy, A).fill("0.1")
        shown_as(busy, A, "saved")
        clock.advance(minutes=30)
        look_again(idle)
        expect(idle.locator("#status")).to_contain_text("Time is up", use_inner_text=True)
        expect(box(idle, B)).not_to_be_editable()
        clock.advance(seconds=11)
        look_again(idle)
        assert place.handed_in(idle) == {A: "0.1"}


@served
@pytest.mark.parametrize("ending", ["deadline", "handing in elsewhere"])
def test_what_is_typed_too_late_does_not_look_saved(place, ending, tab, monkeypatch):
    place.begin(page := tab())
    box(page, A).fill("0.1")
    shown_as(page, A, "saved")
    if ending == "deadline":
        Clock(monkeypatch).advance(minutes=31)
    else:
        state = json.loads(page.get_attribute("#sitting", "data-state"))
        address = place.server.address + page.get_attribute("#sitting", "action")
        page.request.post(address, data={"draft": state["draft"], "hand_in": True})
    box(page, B).fill("0.2")
    shown_as(page, B, "closed")
    shown_as(page, A, "saved")
    expect(box(page, C)).not_to_be_editable()
    page.get_by_role("link", name="Go on").click()
    assert place.handed_in(page) == {A: "0.1"}
    expect(page.locator("#unsent li")).to_have_text(["Question 1 (a), t = 1, i = 2: 0.2"])


@everywhere
def test_back_shows_the_draft_and_the_clock_as_they_are_now(place, tab, monkeypatch):
    place.begin(page := tab())
    box(page, A).fill("0.1")
    shown_as(page, A, "saved")
    page.goto(f"{page.url}?lang=zh")
    box(page, B).fill("0.2")
    shown_as(page, B, "saved")
    Clock(monkeypatch).advance(minutes=20)
    page.go_back()
    expect(box(page, B)).to_have_value("0.2")
    if not isinstance(place, Paper):
        assert int(page.inner_text("#clock").split(":")[0]) <= 10
    box(page, C).fill("0.3")
    hand_in(page)
    assert place.handed_in(page) == {A: "0.1", B: "0.2", C: "0.3"}


@everywhere
def test_a_reload_straight_after_typing_keeps_every_key(place, tab):
    place.begin(page := tab())
    box(page, BOUNDARY).fill("17x1+14x2")
    shown_as(page, BOUNDARY, "saved")
    page.evaluate("void (fetch = () => new Promise(() => {}))")  # Nothing more leaves this page.
    page.keyboard.type("+21.5=0")
    page.reload()
    expect(box(page, BOUNDARY)).to_have_value("17x1+14x2+21.5=0")
    hand_in(page)
    assert place.handed_in(page) == {BOUNDARY: "17x1+14x2+21.5=0"}


@served
def test_what_is_typed_while_the_server_is_down_is_handed_in_when_it_is_back(place, tab):
    place.begin(page := tab())
    place.server.down()
    try:
        box(page, A).fill("0.1")
        hand_in(page)
        shown_as(page, A, "unsaved")
        expect(page.locator("#status")).to_contain_text("Not handed in yet", use_inner_text=True)
    finally:
        place.server.up()
    look_again(page)
    assert place.handed_in(page) == {A: "0.1"}


@served
def test_a_double_click_starts_one_sitting(place, tab):
    before, button = place.count(), place.before_the_start(page := tab())
    # Both posts of a double click reach the server if the first is slow to be answered.
    button.evaluate("b => fetch(b.form.action, {method: 'POST', body: new URLSearchParams(new FormData(b.form, b))})")
    button.click()
    page.wait_for_selector("#clock")
    assert place.count() == before + 1


@everywhere
def test_the_bar_never_hides_the_box_in_focus(place, tab):
    place.begin(page := tab())
    box(page, A).focus()
    gap = "document.querySelector('.hand-in').getBoundingClientRect().top - document.activeElement.getBoundingClientRect().bottom"
    for _ in range(24):
        page.keyboard.press("Tab")
        assert page.evaluate(gap) >= 0
    assert page.evaluate("scrollY > innerHeight && document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("place", ["mock"], indirect=True)
def test_readings_that_appear_above_do_not_move_the_box_in_focus(place, tab):
    place.begin(page := tab())
    page.evaluate("void (window.send = fetch, fetch = () => Promise.reject())")
    box(page, A).fill("abc")
    box(page, D).focus()
    before = box(page, D).bounding_box()["y"]
    page.evaluate("void (fetch = send)")
    look_again(page)
    expect(page.locator('[data-panel="q1.alpha"]')).to_contain_text("abc")
    assert box(page, D).bounding_box()["y"] == pytest.approx(before, abs=1)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return Paper(tmp_path_factory.mktemp("unnamed"), variants=1, paper=f"due = 2100-01-01T00:00:00Z\n{PAPER}")


def test_an_unnamed_paper_shows_a_draft_only_to_its_own_id(tab, paper):
    first = tab(paper.address)
    box(first, A).fill("0.1")
    expect(first.locator("#no-id")).to_be_visible()
    box(first, "name").fill("Student 1")
    box(first, "student").fill("01")
    box(first, B).fill("0.2")
    first.reload()
    assert [box(first, field).input_value() for field in ("name", "student", A)] == ["Student 1", "01", "0.1"]

    first.goto("about:blank")
    first.goto(paper.address)
    for page in (first, second := tab(paper.address)):
        assert [box(page, field).input_value() for field in ("name", "student", A, B)] == [""] * 4
    box(second, "student").fill("02")
    box(second, A).fill("0.9")
    assert paper.handed_in(second) == {A: "0.9"}

    type_id(second, "01")
    second.click("#open-draft")
    assert paper.handed_in(second) == {A: "0.1", B: "0.2"}
    second.click("#forget")
    box(first, "student").fill("01")
    assert paper.handed_in(first) == {}


@pytest.mark.parametrize("is_opened", [False, True])
def test_a_mistyped_id_changes_neither_draft(paper, tab, is_opened):
    theirs = {"12": {A: "0.12", ESSAY: "Al's essay"}, "13": {ESSAY: "Cy's essay"}}
    type_id(al := tab(paper.address), "12")
    for field, text in theirs["12"].items():
        box(al, field).fill(text)
    box(cy := tab(paper.address), ESSAY).fill("Cy's essay")
    type_id(cy, "12")
    expect(cy.locator("#id-taken")).to_be_visible()
    assert paper.handed_in(cy) == theirs["13"]
    if is_opened:
        cy.click("#open-draft")
        expect(offers(cy)).to_have_text(["Cy's essay"])
    type_id(cy, "13")
    if is_opened:
        expect(box(cy, ESSAY)).not_to_be_editable()
        cy.click("#leave-draft")
    assert paper.handed_in(cy) == theirs["13"]
    for student, typed in theirs.items():
        type_id(later := tab(paper.address), student)
        later.click("#open-draft")
        assert paper.handed_in(later) == typed and not offers(later).count()


def test_answers_follow_a_mended_id_when_asked_to(paper, tab):
    type_id(page := tab(paper.address), "21")
    box(page, A).fill("0.1")
    type_id(page, "12")
    page.click("#take-draft")
    page.reload()
    assert [box(page, field).input_value() for field in ("student", A)] == ["12", "0.1"]
    assert "the last that is in time counts" in page.inner_text(".rules")


@pytest.mark.parametrize("place", ["paper"], indirect=True)
def test_a_named_paper_takes_up_an_earlier_release_s_draft_and_saves_the_same_file(place, tab):
    exam = frozen(place.exam)
    whose = {"exam": exam["id"], "variant": exam["variants"][0]["code"], "student": "01", "name": "Student 1"}
    page = tab(place.address)
    earlier = json.dumps({"name": "Student 1", "student": "01", A: "0.1", "q3.choice": "A, C"})
    page.evaluate(
        "([key, value]) => localStorage.setItem(key, value)", [f"quizgen/{exam['id']}/{whose['variant']}", earlier]
    )
    page.reload()
    file = place.file(page)
    assert file.pop("saved").endswith("Z")
    assert file == {"quizgen_answers": 1, **whose, "answers": {A: "0.1", "q3.choice": "A, C"}}


@pytest.mark.parametrize("place", ["paper"], indirect=True)
def test_a_paper_says_so_when_the_browser_keeps_nothing(place, tab):
    page = tab(place.address)
    page.evaluate("void (Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') })")
    box(page, A).fill("0.1")
    shown_as(page, A, "unsaved")
    expect(page.locator("#no-draft")).to_be_visible()
    assert place.handed_in(page) == {A: "0.1"}


@pytest.mark.parametrize("place", ["hosted"], indirect=True)
def test_readings_and_checks_appear_in_the_page_and_a_revoked_link_stops_it(place, tab):
    place.begin(page := tab())
    box(page, A).fill("-1/8")
    page.dblclick('[data-check="1"]')
    expect(page.locator(".checked td.wrong")).to_have_text("-1/8✗")
    expect(page.locator(f'[id="{A}-note"]')).to_have_text("saved as −0.125")
    box(page, B).fill("<img src=x>")
    expect(page.locator(f'[id="{B}-note"]')).to_have_text("saved, but unreadable")
    expect(page.locator('[data-panel="q1.alpha"]')).to_contain_text("<img src=x>")
    expect(page.locator('[data-panel="q1"]')).to_contain_text("Checks left: 1")
    api.revoke_link(place.exam, place.link.student)
    box(page, C).fill("0.3")
    shown_as(page, C, "unsaved")
    expect(page.locator("#status")).to_contain_text("no longer works", use_inner_text=True)
