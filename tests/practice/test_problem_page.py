"""The problem page: checking, hints and the solution, in Chromium on a phone and as plain posts."""

import html
import re
from fractions import Fraction

import pytest
from playwright.sync_api import expect
from practice_support import PHONE, fits_a_phone, question
from site_load import fields

from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.sheet_codes import Order
from quizgen.web.practice.homework import address_of

CATALOGUE = Catalogue()
FORWARD = "problem/hmm-forward-easy/1"
WRITTEN = "problem/written-forward-recursion/1"


def key_of(name):
    return {
        field: text for part, key in question(name).key.items() for field, text in fields(f"q1.{part}", key).items()
    }


def forward(slip=1):
    """Each box of FORWARD by the textbook's recursion, going on from a first cell that is `slip` times too large."""
    given, states = question("hmm-forward-easy").problem.given, range(2)
    rows = [[Fraction(given.pi[i] * given.B[i][given.obs[0] - 1]) * (slip if i == 0 else 1) for i in states]]
    for symbol in given.obs[1:]:
        rows.append([sum(rows[-1][i] * given.A[i][j] for i in states) * given.B[j][symbol - 1] for j in states])
    values = {f"q1.alpha.{t}.{i}": row[i] for t, row in enumerate(rows) for i in states} | {"q1.P": sum(rows[-1])}
    return {field: f"{float(value):.10g}" for field, value in values.items()}


def box(page, field):
    return page.locator(f'[name="{field}"]')


def fill(page, answers):
    for field, text in answers.items():
        box(page, field).fill(text)


def settle(page):
    expect(page.locator("#problem")).to_have_attribute("aria-busy", "false")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def recorded(progress):
    return [(round(check.share, 2), bool(check.helped)) for check in progress.checks("local")]


def post(client, address, action, answers, reply=""):
    """As a browser without scripts does, from the page `reply`."""
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', reply)
    data = {name: html.unescape(value) for name, value in hidden} | answers | {"action": action}
    return client.post(f"/{address}", data=data).text


def test_right_then_wrong_then_right_all_count(page, address, progress):
    page.goto(address + FORWARD)
    expect(page.locator(".about")).to_have_text(re.compile("Hidden Markov models.*easy", re.S))
    fill(page, forward())
    for answer, score in ((forward()["q1.P"], "10 / 10"), ("0.9", "8 / 10"), (forward()["q1.P"], "10 / 10")):
        box(page, "q1.P").fill(answer)
        press(page, "Check answers")
        expect(page.locator("#score")).to_contain_text(score)
        expect(page.locator(".result.full a", has_text="Another like this")).to_have_count(int(score == "10 / 10"))
    assert recorded(progress) == [(1, False), (0.8, False), (1, False)]


def test_enter_moves_on_and_a_row_is_checked_at_no_cost(page, address, progress):
    page.goto(address + FORWARD)
    box(page, "q1.alpha.0.0").focus()
    for n, text in enumerate(forward().values()):
        page.keyboard.type(text)
        if n == 1:
            expect(page.locator("#status")).to_be_empty()
            expect(page.locator(".box-note").nth(1)).to_contain_text(text)
            top = box(page, "q1.alpha.0.1").bounding_box()["y"]
            page.keyboard.press("Control+Enter")
            expect(page.get_by_role("status")).to_contain_text("Right so far")
            expect(page.locator(".boxes").get_by_role("img")).to_have_text(["✓", "✓"])
            expect(box(page, "q1.alpha.0.1")).to_be_focused()
            assert box(page, "q1.alpha.0.1").bounding_box()["y"] == top and recorded(progress) == []
        page.keyboard.press("Enter")
    expect(page.locator(".result")).to_contain_text(re.compile("10 / 10.*solved on your own", re.S))
    assert recorded(progress) == [(1, False)]


def test_a_hint_has_three_steps_and_sends_nothing_ahead(page, address):
    right, replies = forward(), []
    page.goto(address + FORWARD)
    page.route(
        "**/problem/**", lambda route: (replies.append((got := route.fetch()).text()), route.fulfill(response=got))
    )
    fill(page, {"q1.alpha.0.0": right["q1.alpha.0.0"], "q1.alpha.0.1": right["q1.alpha.0.1"], "q1.alpha.1.0": "0.9"})
    press(page, "Check answers")
    expect(page.locator(".advice")).to_contain_text("The first slip is at")
    page.get_by_role("button", name="Hint").dblclick()
    settle(page)
    expect(page.locator(".hint")).to_have_text([re.compile("The rule")])
    expect(page.locator("td.hinted.wrong input")).to_have_attribute("name", "q1.alpha.1.0")
    press(page, "Put in the numbers")
    expect(page.locator(".hint").nth(1)).to_contain_text(right["q1.alpha.0.1"])
    assert len(replies) >= 3 and not any(right["q1.alpha.1.0"] in text for text in [*replies, page.content()])

    box(page, "q1.P").focus()  # In another box, the hint is for that one.
    press(page, "Hint")
    expect(page.locator("td.hinted input")).to_have_attribute("name", "q1.P")
    box(page, "q1.alpha.1.0").focus()
    press(page, "Hint")  # A button that says only "Hint" never gives a value.
    assert right["q1.alpha.1.0"] not in page.content()
    press(page, "Show the value")
    expect(page.locator("[data-kind=value]")).to_contain_text(right["q1.alpha.1.0"])
    expect(page.locator(".hint")).to_have_count(4)
    expect(page.locator("td.correct")).to_have_count(2)
    assert fits_a_phone(page)


def test_a_hint_by_keyboard_is_not_for_a_box_that_tab_passed_through(page, address):
    page.goto(address + FORWARD)
    box(page, "q1.alpha.0.1").focus()
    while page.evaluate("document.activeElement.id") != "hint":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("td.hinted input")).to_have_attribute("name", "q1.alpha.0.1")
    box(page, "q1.alpha.0.1").focus()
    page.keyboard.press("Tab")
    for count in (2, 3):
        page.keyboard.press("Alt+h")
        expect(page.locator(".hint")).to_have_count(count)
        settle(page)
    expect(page.locator("td.hinted input")).to_be_focused()
    expect(box(page, "q1.alpha.1.0")).to_be_focused()
    for selector, is_serif in {"h1": 0, "#check": 0, "#status": 0, ".how": 0, ".statement": 1, ".hint p": 1}.items():
        face = page.locator(selector).first.evaluate("(element) => getComputedStyle(element).fontFamily")
        assert face.endswith(", serif") == is_serif


def test_a_hint_in_a_run_is_for_its_next_row_from_any_box(client):
    """This tree has two splits, the first on feature 1."""
    for typed, needed in (({}, "splits.0"), ({"q1.splits.0": "1"}, "splits.1")):
        for at in ("splits.1", "splits.2", "splits.6"):
            reply = post(client, "problem/decision-tree-easy/5", "hint", typed | {"at": at})
            assert re.findall(r'hinted" data-step="([^"]+)"', reply) == [needed]


@pytest.mark.parametrize("several", [False, True])
def test_a_wrong_choice_is_told_why(client, several):
    givens = ((source.id, question(source.id).problem.given) for source in bank.select(CATALOGUE, "concept"))
    name, given = next(pair for pair in givens if (len(pair[1].correct) > 1) == several and pair[1].wrong)
    right = list(given.right)

    def advice(letters):
        reply = post(client, f"problem/{name}/1", "check", {"q1.choice": letters})
        return html.unescape("".join(re.findall(r'class="feedback advice.*?</div>', reply, re.S)))

    for letter, _, reason in given.wrong:
        said = advice([letter, *right[1:]])
        assert re.findall(r"(\w) is wrong\.", said) == [letter]
        assert max(re.split(r"\$[^$]*\$|[*'\"]", reason), key=len).strip() in said
    assert advice(right) == ""
    assert ("not all that applies" in advice(right[:1])) == several


@pytest.mark.parametrize("route", ["questions", "pdf", "code", "homework"])
def test_the_solution_is_help_by_every_route(client, route):
    if route == "homework":
        client.post(address_of(question("hmm-forward-easy")), data={"action": "solution"})
    elif route == "code":
        code = Order(("hmm-forward-easy",), "", "1").draw(CATALOGUE).code
        client.get("/download", query_string={"code": code, "solutions": ""})
    else:
        client.get("/download?problem=hmm-forward-easy&seed=1" + "&solutions" * (route == "pdf"))
    assert ("solved on your own." if route == "questions" else "solved with help") in post(
        client, FORWARD, "check", forward()
    )


def test_a_mistake_in_a_partial_check_recurs_at_no_cost(client, progress):
    def solve(seed):
        key = question("hmm-forward-easy", seed).key
        typed = {field: text for part in key for field, text in fields(f"q1.{part}", key[part]).items()}
        assert "Recorded as solved on your own" in post(client, f"problem/hmm-forward-easy/{seed}", "check", typed)

    for seed in (1, 2):
        given, states = question("hmm-forward-easy", seed).problem.given, range(2)
        first = [given.pi[i] * given.B[i][given.obs[0] - 1] for i in states]
        rows = [first, [sum(first[i] * given.A[i][j] for i in states) for j in states]]  # No emission.
        typed = {f"q1.alpha.{t}.{i}": str(rows[t][i]) for t in range(2) for i in states}
        assert "costs nothing" in post(client, f"problem/hmm-forward-easy/{seed}", "check", typed)
    assert recorded(progress) == [] and "In 2 problems" in client.get("/progress").text
    for seed in (1, 2):
        assert "the same mistake in 2 problems" in client.get("/").text
        solve(seed)
    assert "the same mistake in 2 problems" in client.get("/").text
    solve(3)
    assert "same mistake" not in client.get("/").text


def test_a_concept_hint_removes_a_wrong_option_and_says_why(page, address, progress):
    name = next(s.id for s in bank.select(CATALOGUE, "concept") if len(question(s.id).problem.given.correct) == 1)
    given = question(name).problem.given
    page.goto(f"{address}problem/{name}/1")
    page.get_by_role("radio").nth(given.correct[0] - 1).check()  # A hint must not tell that this is right.
    for count, button in enumerate(("Hint", "Remove an option"), 1):
        press(page, button)
        expect(page.locator(".struck")).to_have_count(count)
    struck = [option.get_attribute("value") for option in page.locator(".struck input").all()]
    reasons = {letter: reason for letter, _, reason in given.wrong}
    for letter in struck:
        words = max(re.split(r"\$[^$]*\$|[*'\"]", reasons[letter]), key=len)
        expect(page.locator(".hint", has_text=f"{letter} is wrong")).to_contain_text(words)
    expect(page.get_by_role("button", name="Show the answer")).to_be_visible()
    press(page, "Check answers")
    assert recorded(progress) == [(1, True)]
    page.locator(".struck input").first.check()
    press(page, "Check answers")
    expect(page.locator(".verdict.wrong")).to_be_visible()
    assert page.locator("#problem").inner_text().count(f"{struck[0]} is wrong.") == 1


@pytest.mark.parametrize(("help_", "way"), [("Show the solution", "back"), ("Hint", "reload"), ("Hint", "tab")])
def test_help_is_remembered(page, address, progress, help_, way):
    page.goto(address + FORWARD)
    press(page, help_)
    if way == "back":
        page.get_by_role("link", name="Progress").click()
        page.go_back()
    elif way == "reload":
        page.reload()
    else:
        page = page.context.browser.new_page()  # It shares not even the storage.
        page.goto(address + FORWARD)
    expect(page.locator(".hint, .solution")).to_have_count(int(way != "tab"))
    fill(page, forward())
    press(page, "Check answers")
    expect(page.locator(".result")).to_contain_text("solved with help")
    assert recorded(progress) == [(1, True)]
    page.close()


def test_answers_and_verdicts_are_kept(page, address):
    typed = forward() | {"q1.P": "0.9"}
    page.goto(address + FORWARD)
    fill(page, typed)
    press(page, "Check answers")
    other = page.context.new_page()
    other.goto(address + FORWARD)
    expect(other.locator("td.correct")).to_have_count(6)
    box(other, "q1.alpha.0.0").fill("0.5")
    for leave in (lambda: None, page.reload, page.get_by_role("link", name="中文").click):
        leave()
        expect(box(page, "q1.alpha.0.0")).to_have_value("0.5")
        expect(page.locator("td.correct")).to_have_count(5)
        expect(page.locator("td.wrong input")).to_have_value("0.9")
    expect(page.locator(".advice")).to_contain_text("第一处错误")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "重新开始")
    expect(box(other, "q1.P")).to_have_value("")
    expect(other.locator(".advice, .sign")).to_have_count(0)


def test_homework_keeps_its_answers_when_the_numbers_change(page, address):
    page.goto(f"{address}homework/hmm-forward")
    page.get_by_role("button", name="Go on to my working").click()
    box(page, "q1.alpha.0.1").fill("3/14")
    page.get_by_role("button", name="Change the numbers").click()
    page.get_by_role("button", name="Go on to my working").click()
    expect(box(page, "q1.alpha.0.1")).to_have_value("3/14")
    for leave in (page.reload, page.get_by_role("link", name="中文").click):
        leave()
        expect(page.locator(".box-note").nth(1)).to_contain_text("0.2143")


def test_after_the_slip_is_mended_the_carried_cells_are_to_redo(page, address, progress):
    page.goto(address + FORWARD)
    fill(page, forward(slip=3))
    press(page, "Check answers")
    expect(page.locator("td.carried")).to_have_count(5)
    for field in ("q1.alpha.0.0", "q1.alpha.1.0"):
        box(page, field).fill(forward()[field])
        press(page, "Check answers")
        expect(page.locator(".advice")).to_have_text("You have mended the slip. Now redo the cells carried from it.")
        expect(box(page, "q1.alpha.1.1")).to_have_accessible_description(re.compile("^to redo"))
        expect(page.locator("td.wrong, #score")).to_have_count(0)
    fill(page, forward())
    press(page, "Check answers")
    assert recorded(progress) == [(0.87, False), (1, False)]


def test_a_written_answer_is_marked_by_ticks_or_a_number(page, address, progress):
    page.goto(address + WRITTEN)
    page.locator("textarea").fill("By induction.")
    press(page, "Mark it myself")
    for text in ("", "120"):
        page.get_by_label("Your mark:").fill(text)
        press(page, "Record")
        expect(page.locator("#rated")).to_contain_text("type a mark from 0 to 100")
    page.get_by_label("Your mark:").fill("７０%")
    page.keyboard.press("Enter")
    expect(page.locator("#rated")).to_contain_text("Your own mark: 70%")
    for line in page.get_by_role("checkbox").all():
        line.check()
    press(page, "Record")
    page.reload()
    expect(page.locator("#rated")).to_contain_text("Your own mark: 100%")
    expect(page.locator("[name=line]:not(:checked)")).to_have_count(0)
    expect(page.locator("textarea")).to_have_value("By induction.")
    assert recorded(progress) == [(0.7, False), (1, False)]
    for button in ("Hint", "Another hint", "Hint"):
        press(page, button)
    expect(page.locator(".hint")).to_have_count(2)
    expect(page.get_by_role("status")).to_have_text("There is no further hint.")
    assert progress.was_helped("local", WRITTEN.removeprefix("problem/"))


def test_a_slow_or_stopped_site_loses_nothing(page, address, progress):
    page.goto(address + FORWARD)
    fill(page, forward())
    page.route("**/problem/**", lambda route: route.abort())
    press(page, "Check answers")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")

    held = []
    page.route(
        "**/problem/**", lambda route: held.append(route) if "=check" in route.request.post_data else route.continue_()
    )
    for name in ("Check answers", "Check answers", "Hint"):
        page.get_by_role("button", name=name, exact=True).click()
    box(page, "q1.P").fill("0.9")
    expect(page.locator(".box-note").last).to_contain_text("0.9")
    held.pop().continue_()
    settle(page)
    expect(page.locator("#trouble")).to_be_empty()
    expect(page.locator("td.correct")).to_have_count(6)
    expect(page.locator("td.hinted input")).to_have_value("0.9")
    assert not held and recorded(progress) == [(1, False)]


def test_the_page_works_without_scripts(browser, address, progress):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(address + FORWARD)
        box(page, "q1.alpha.0.0").fill("-" + forward()["q1.alpha.0.0"])
        page.keyboard.press("Enter")
        expect(page.locator("#news")).to_contain_text("the sign is wrong")
        for name in ("Hint", "Put in the numbers", "Show the value"):
            page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator(".hint")).to_have_count(3)
        expect(page.locator("td.wrong")).to_have_count(1)
        fill(page, forward())
        page.get_by_role("button", name="Check answers", exact=True).click()
        expect(page.locator("#score")).to_contain_text("10 / 10")
        assert recorded(progress) == [(1, True)]
        assert [check.mistake for check in progress.mistaken_checks("local")] == ["flipped-sign"]

        page.goto(address + WRITTEN)
        page.get_by_role("button", name="Mark it myself").click()
        page.get_by_label("Your mark:").fill("40")
        page.keyboard.press("Enter")
        expect(page.locator("#rated")).to_contain_text("40%")


def test_a_wrong_check_holds_no_right_value(client, progress):
    right = forward()
    reply = post(client, FORWARD, "check", dict.fromkeys(right, "0.77"))
    assert "The first slip is at" in reply and not any(f">{text}<" in reply for text in right.values())
    reply = post(client, FORWARD, "check", right | {"q1.P": "1/0"})
    assert "This divides by zero." in reply and recorded(progress) == [(0, False)]
    for visit in (
        "[",
        '{"hints": {"alpha.9.9": 1, "P": -1}}',
        '{"checked": {"q1.x.1": "1", "q1.P.3": "2"}, "hinted": "x"}',
    ):
        assert 'id="check"' in post(client, FORWARD, "hint", {"visit": visit})


def test_a_run_is_checked_a_row_at_a_time(client, progress):
    address, key = "problem/perceptron-easy/1", key_of("perceptron-easy")
    first = {field: text for field, text in key.items() if field.startswith("q1.updates.0.")}
    for typed in (first, first | {"q1.updates.1.0": key["q1.updates.1.0"]}):
        reply = post(client, address, "check", typed)
        assert "Right so far" in reply and 'class="wrong' not in reply and recorded(progress) == []
    reply = post(client, address, "check", first | {f"q1.w.{n}": text for n, text in enumerate(first.values())})
    assert "The run stops too early" in reply and len(recorded(progress)) == 1


def test_on_a_phone_every_box_of_the_bank_is_on_the_screen_and_named(page, address, client):
    pages = {name: client.get(f"/problem/{name}/1").text for name in bank.problems(CATALOGUE)}
    page.goto(address + FORWARD)
    box(page, "q1.P").fill(long := "0.092274 + 0.036174 = 0.128448 = 2007/15625")
    expect(page.locator("td[data-whole]")).to_have_attribute("data-whole", long)
    count, faults = page.evaluate(
        """(pages) => {
          const [main, faults] = [document.querySelector("main"), []];
          let count = 0;
          for (const [name, html] of Object.entries(pages)) {
            main.innerHTML = html.slice(html.indexOf("<main"));
            const inputs = [...main.querySelectorAll(".boxes input")];
            for (const input of inputs) input.value = "-3/sqrt(10)";
            const labels = inputs.map((input) => input.ariaLabel);
            const isLost = (input) => input.getBoundingClientRect().right > innerWidth || input.scrollWidth > input.clientWidth;
            if (inputs.some(isLost)) faults.push(`${name}: a box is cut`);
            if ([...main.querySelectorAll(".wide:has(input)"), document.documentElement].some((each) => each.scrollWidth > each.clientWidth)) faults.push(`${name}: scrolls`);
            if (new Set(labels).size < labels.length || labels.some((label) => /^(\\(.\\))?$|q1\\.|[$\\\\]/.test(label))) faults.push(`${name}: ${labels}`);
            count += inputs.length;
          }
          return [count, faults];
        }""",
        pages,
    )
    assert faults == [] and count > 2000
