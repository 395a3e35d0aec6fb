"""A scanned class, from `scan` to its returned PDFs, in Chromium and by keyboard alone. The keys are worked by hand."""

from urllib.parse import urlsplit

import numpy as np
import pytest
from desk_support import desk_command
from exam_support import INSTRUCTOR, RESULTS, exported, table
from playwright.sync_api import expect
from return_support import PAPER, text_of
from scan_support import filled_pages, scanned

from quizgen import api
from quizgen.exams.record import reading

RIGHT = {
    "q1.alpha.0.0": "0.3", "q1.alpha.0.1": "0.04", "q1.alpha.1.0": "0.113", "q1.alpha.1.1": "0.1026", "q1.P": "0.2156",
    "q2.choice": "B", "q3.text": "1234",
}  # fmt: skip
SCRIPTS = {
    "0101": RIGHT | {"q1.alpha.1.0": "0.135", "q1.P": "0.2376"},
    "0102": RIGHT | {"q1.P": "", "q2.choice": "C"},
    "0103": RIGHT | {"q1.P": "0.2756"},
    "0104": RIGHT | {f"student.{n}": digit for n, digit in enumerate("0104")},
}
"""0104 sits a spare. The marker is to find that 0103 wrote 0.2156."""
ESSAY = """points = 3
given = { prompt = "Prove it.", answer = "By induction.", rubric = ["The base", "The step"], marks = [1, 2] }"""


@pytest.fixture
def scanned_class(quizgen, tmp_path):
    (tmp_path / "paper.toml").write_text(PAPER.replace('level = "easy"\npoints = 3', ESSAY))
    roster = table("roster.csv", *({"student": student, "name": f"Student {student}"} for student in SCRIPTS))
    codes = api.build("paper.toml", "exam", roster=roster, spares=1, formats=["pdf"], skip=["solutions", "keys"]).codes
    sat = zip([*codes[:3], codes[4]], SCRIPTS.values(), strict=True)
    papers = [filled_pages(code, answers) for code, answers in sat]
    pages = [*(paper[-1] for paper in papers), papers[-1][0]]  # The answer sheets, and the spare's page with its ID.
    scribbles = np.full_like(pages[0], 255)
    scribbles[300:1500:60, 200:1200] = scribbles[301:1500:60, 200:1200] = scribbles[302:1500:60, 200:1200] = 0
    assert quizgen("scan", "exam", scanned("pile.pdf", [*pages, scribbles]), "--no-feedback")[0] == 0


class Tab:
    def __init__(self, context, link, errors):
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: errors.append(error))
        self.page.add_init_script("document.addEventListener('screen', () => document.body.dataset.at = Date.now())")
        self.page.goto(link)

    def sees(self, text, within="main"):
        expect(self.page.locator(within)).to_contain_text(text, timeout=30_000)

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def send(self, *keys):
        """Press keys of which the last leads to another screen."""
        shown = self.page.locator("body[data-at]").get_attribute("data-at")
        if keys == ("Enter",):  # Alone, it is taken only once the screen has been there for a second.
            self.page.evaluate(
                "void (performance.now = ((now) => () => now() + 1050)(performance.now.bind(performance)))"
            )
        self.keys(*keys)
        expect(self.page.locator("body[data-at]:not([aria-busy])")).not_to_have_attribute(
            "data-at", shown, timeout=30_000
        )

    def focus(self, selector):
        """By Tab alone."""
        for _ in range(60):
            if self.page.locator(selector).evaluate("element => element === document.activeElement"):
                return
            self.keys("Tab")
        raise AssertionError(f"Tab does not reach {selector}")

    @property
    def entries(self):
        return [entry.input_value() for entry in self.page.locator(".entry").all()]


def test_two_markers_a_second_tab_and_a_restart_lose_no_decision(scanned_class, browser):
    errors, (ours, theirs) = [], (browser.new_context() for _ in range(2))
    with desk_command() as links:
        lead = Tab(ours, links[0], errors)
        lead.sees("0 of 4 grades")
        lead.sees("Wrong values")
        lead.sees("Student IDs")
        expect(lead.page.locator("#busy")).to_have_count(0)
        lead.send("Enter")
        lead.sees("Whose page is this?")
        second = Tab(theirs, links[1], errors)
        second.send("Enter")
        second.sees("Student IDs")
        assert second.entries == ["0104"]
        second.send("Enter")

        second.sees("Wrong values")
        assert second.entries == ["0.2756", "0.135"]
        second.keys("Shift+Enter")
        expect(second.page.locator("#viewer .frame")).to_be_visible()
        second.keys("Escape")
        second_tab = Tab(theirs, second.page.url, errors)
        assert second_tab.entries == second.entries

        lead.focus("[name=nobody]")
        lead.send("Enter")
        lead.sees("Blanks")
        second.keys(*"0.2156", "Enter", "7", "Enter", "Control+z")
        second.page.reload()
        assert second.entries == ["0.2156", "0.135"]

    second.keys("Enter")
    second.sees("Not saved", "#notices")
    assert second.entries == ["0.2156", "0.135"]

    with desk_command(urlsplit(links[0]).port) as same_links:
        assert same_links == links
        second.send("Enter")
        second_tab.send("Enter")
        second_tab.sees("had decided q1.P as “0.2156”", "#notices")
        second_tab.page.close()
        hasty = Tab(ours, lead.page.url, errors)
        hasty.page.add_init_script("performance.now = () => 0")
        hasty.page.reload()
        hasty.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 100)))")
        hasty.keys("Enter")
        hasty.sees("too soon", "#notices")
        hasty.page.close()
        lead.send("Enter")
        for tab in (lead, second):
            tab.send("Escape")
            tab.sees("Written: q3.text")
            expect(tab.page.locator("#busy")).to_have_count(0)
            tab.send("Enter")
            if "Choices" in tab.page.title():
                tab.send("Enter")
            tab.sees("By induction.")
        assert lead.page.url.split("task=")[1] != second.page.url.split("task=")[1]

        lead.keys("1", "c")
        lead.page.keyboard.type("Show the step.")
        lead.send("Enter")
        second.send("2", "Enter")
        second.send("Control+z")
        expect(second.page.locator("[data-key='2']")).to_be_checked()
        second.send("2", "1", "q", "Enter")
        lead.keys("1", "l", "Tab", "Tab", "Tab")
        lead.send("2", "Enter")
        expect(lead.page.locator("#sum")).to_have_text("2")  # The base is now worth 2, and is still ticked.
        lead.send("q", "Enter")
        second.send("1", "q", "Enter")

        lead.send("Escape")
        lead.sees("4 of 4 grades")
        lead.focus("#student-2")
        lead.send("Enter")
        idle = Tab(ours, lead.page.url, errors)
        idle.keys("2", "1")
        lead.keys("2", *"0.5", "Tab")
        lead.page.keyboard.type("The sum is in your working.")
        lead.send("Enter")
        lead.sees("6.5 / 10")
        idle.page.reload()
        expect(idle.page.locator("[data-key='2']")).to_have_value("")  # Its unsaved score does not come back.
        lead.send("Escape")
        lead.sees("Nothing is left")
        lead.send("Enter")
        lead.send("Enter")
        lead.sees("4 marked scripts")
        lead.focus("a[href*='0102.pdf']")
        with lead.page.expect_download() as download:
            lead.keys("Enter")
        returned = text_of(download.value.path())

    assert exported() == {"0101": 8, "0102": 6.5, "0103": 9, "0104": 9}
    assert all(
        words in returned for words in ("The sum is in your working.", "Show the step.", "The base", "By induction.")
    )
    assert len(list((RESULTS / "returned").glob("*.pdf"))) == 4
    with reading(INSTRUCTOR / "record.sqlite3") as record:
        signers = [action.marker == "Second" for action in record.actions(most=99)]
    assert len(signers) == 12 and 5 <= sum(signers) <= 6 and not errors
    ours.close()
    theirs.close()
