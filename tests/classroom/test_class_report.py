"""The class report of 28 students, each of whom has a variant of their own."""

import html
import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from exam_support import INSTRUCTOR, QUICK, RESULTS, grade, table

from quizgen import api
from quizgen.exams.exam import open_exam
from quizgen.exams.record import FILE, locked_record
from quizgen.exams.rubrics import Rubrics, line_decision, ticks_decision

HMM = "given = { pi = [0.6, 0.4], A = [[0.7, 0.3], [0.4, 0.6]], B = [[0.5, 0.5], [0.1, 0.9]], obs = [1, 2] }"
PAPER = f"""
seed = "report"
folders = ["own"]
[[question]]
exercise = "hmm-forward"
{HMM}
[[question]]
exercise = "hmm-forward"
{HMM}
[[question]]
problem = ["fruit", "primes"]
points = 4
[[question]]
problem = "essay"
points = 3
"""
BANK = """
[[problem]]
id = "fruit"
exercise = "concept"
given = { prompt = "Which is a fruit?", choices = ["Apple", "Brick", "Carrot", "Door"], correct = 1 }
[[problem]]
id = "primes"
exercise = "concept"
given = { prompt = "Which are prime?", choices = ["Two", "Three", "Four"], correct = [1, 2] }
[[problem]]
id = "essay"
exercise = "written"
given = { prompt = "Why validate?", answer = "Bias.", rubric = ["Names the bias", "Says what is chosen"], marks = [2, 1] }
"""
ALPHA, P = "0.3 0.04; 0.113 0.1026", "0.2156"
STUDENTS = [f"s{n}" for n in range(28)]


def answers(n, concept):
    """Student 0 slips in q1, and 20 leave q2 blank. In q3 the odd ones are right; the others pick Carrot, or only Two."""
    right, wrong = {"fruit": (["Apple"], ["Carrot"]), "primes": (["Two", "Three"], ["Two"])}[concept["problem"]]
    letters = ["ABCD"[concept["given"]["choices"].index(text)] for text in (right if n % 2 else wrong)]
    return {
        "student": STUDENTS[n],
        "q1.alpha": ALPHA if n else "0.3 0.04; 0.2 0.1026",
        "q1.P": P if n else "0.3026",
        "q2.alpha": "" if n < 20 else ALPHA,
        "q2.P": "" if n < 23 else P,
        "q3.choice": ", ".join(letters),
        "q4.text": "" if n >= 26 else "Because.",
    }


def mark_essays():
    """The first 6 name the bias and 3 say what is chosen; 2 ramble."""
    exam = open_exam(Path("exam"))
    question = exam.questions(exam.variants[0])[3]
    with locked_record(INSTRUCTOR / FILE) as record:
        record.decide([line_decision(Rubrics(exam.paper, []).of(4, question, "text"), "", "Rambles", Fraction(-1, 3))])
        rubric = Rubrics(exam.paper, record.decisions("line")).of(4, question, "text")
        for n, student in enumerate(STUDENTS):
            ticked = [line.id for line, applies in zip(rubric.lines, [n < 6, n < 3, n < 2], strict=True) if applies]
            record.decide([ticks_decision(student, "q4.text", rubric, ticked)])


def report():
    page = (RESULTS / "report.html").read_text("utf-8").partition("<main>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The report before the essays are marked, after, and once Carrot is accepted; and each student's concept question."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("report"))
        Path("own/problems").mkdir(parents=True)
        Path("own/problems/mine.toml").write_text(BANK)
        Path("paper.toml").write_text(PAPER)
        api.build("paper.toml", "exam", roster=table("roster.csv", *({"student": s} for s in STUDENTS)), **QUICK)
        concepts = [v["questions"][2] for v in json.loads((INSTRUCTOR / "exam.json").read_bytes())["variants"][:28]]
        grade(table("answers.csv", *map(answers, range(28), concepts)))
        unmarked = report()
        mark_essays()
        grade()
        marked = report()
        (INSTRUCTOR / "marking.toml").write_text('[q2]\ndropped = true\n[[correction]]\nproblem = "fruit"\naccept = 3')
        grade()
        return {"unmarked": unmarked, "marked": marked, "changed": report(), "concepts": concepts}


def test_a_question_that_most_left_blank_comes_first_and_one_student_s_slip_is_not_blamed(graded):
    """q2 loses 20·10 + 3·2 points, q4 84 − 6·2 − 3 + 2, q3 14·4, and q1 a quarter of 8 once."""
    advice = graded["marked"].partition("What to reteach")[2].partition("Scores")[0]
    ranked = re.findall(r"Question (\d).*? ([\d.]+) of (\d+) points lost", advice)
    assert ranked == [("2", "7.4", "10"), ("4", "2.5", "3"), ("3", "2.0", "4"), ("1", "0.1", "10")]
    assert "points lost 20 of 28 left it blank 3 of 28 began the question, but left blank (b)" in advice
    assert "1 of 28 lost points, with no cause in common" in advice and "went wrong" not in advice


def test_each_part_has_its_mean_its_blanks_and_its_first_slips(graded):
    assert re.search(r"\(a\) [^:]*? 2\.3 of 8 20 of 28 \(b\) [^:]*? 0\.4 of 2 23 of 28 ", graded["marked"])
    assert re.search(r" 7\.9 of 8 0 of 28 1 of 28 \(b\) [^:]*? 2\.0 of 2 0 of 28 0 of 28 ", graded["marked"])


def had(graded, problem):
    """How many students had this problem, and how many of them were wrong."""
    numbers = [n for n, concept in enumerate(graded["concepts"]) if concept["problem"] == problem]
    return len(numbers), sum(n % 2 == 0 for n in numbers)


def test_options_are_counted_by_their_text_for_each_problem_of_a_slot(graded):
    assert len({tuple(concept["given"]["choices"]) for concept in graded["concepts"]}) > 4
    text, (total, wrong) = graded["marked"], had(graded, "fruit")
    for line in f"Apple (right) {total - wrong} of {total}", f"Carrot {wrong} of {total}", f"Brick 0 of {total}":
        assert line in text.partition("Which is a fruit?")[2]
    assert f"{wrong} of {total} who had “fruit” chose “Carrot”" in text
    total, wrong = had(graded, "primes")
    assert f"Two (right) {total} of {total} Three (right) {total - wrong} of {total} Four 0 of {total}" in text
    assert f"{wrong} of {total} who had “primes” left out “Three”" in text and "Which are prime?" in text


def test_rubric_lines_are_counted_among_those_who_answered(graded):
    assert "Names the bias 20 of 26 Says what is chosen 23 of 26 Rambles (deducted) 2 of 26" in graded["marked"]
    assert "23 of 26 missed “Says what is chosen”" in graded["marked"] and "Why validate?" in graded["marked"]


def test_a_question_that_nobody_has_marked_is_named_and_not_ranked(graded):
    assert "no script is settled in it yet: question 4" in graded["unmarked"]
    assert "waits in 28 of 28 scripts, which are left out; 2 of 28 of those are blank" in graded["unmarked"]


def test_neither_a_dropped_question_nor_an_accepted_option_is_a_fault(graded):
    total, wrong = had(graded, "fruit")
    assert f"Carrot (accepted) {wrong} of {total}" in graded["changed"]
    assert "chose “Carrot”" not in graded["changed"] and "Question 2" not in graded["changed"]
