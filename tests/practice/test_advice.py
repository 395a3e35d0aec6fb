"""Spaced revision, the next step and its reason, and which problem a link opens."""

import html
import json
import re
import time
from datetime import date

import pytest
from playwright.sync_api import expect
from practice_support import practise, question, weeks_of_practice

from quizgen import files
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.drawing import wrong_steps
from quizgen.web.practice import course, revealing
from quizgen.web.practice.advice import Adviser
from quizgen.web.practice.course import Unit
from quizgen.web.practice.progress import Check, Progress

CATALOGUE = Catalogue()
PCA = Unit("reduction", "pca")


def adviser(progress):
    return Adviser(progress, "local", CATALOGUE, date.today())


def opened(client, query):
    _, _, name, seed = client.get(f"/next?{query}").location.split("/")
    return name, int(seed)


@pytest.mark.parametrize(
    "history, stage, days_left",
    [
        ([(0, "right")], "solved", 3),
        ([(1, "right"), (0, "right"), (0, "right")], "solved", 2),
        ([(3, "right"), (0, "right")], "revised", 7),
        ([(10, "right"), (7, "right"), (0, "right")], "mastered", 14),
        ([(54, "right"), (51, "right"), (44, "right"), (30, "right"), (0, "right")], "mastered", 30),
        ([(10, "right"), (7, "right"), (0, "helped")], "solved", 1),
        ([(11, "right"), (8, "right"), (1, "helped"), (0, "right")], "revised", 7),
        ([(10, "right"), (7, "right"), (2, "wrong")], "started", -1),
        ([(0, "wrong"), (0, "right")], "solved", 3),
        ([(5, "helped"), (4, "helped"), (0, "helped")], "started", 1),
    ],
)
def test_the_schedule_is_as_the_progress_page_states_it(progress, history, stage, days_left):
    for seed, (days_ago, how) in enumerate(history):
        practise(progress, f"pca-easy/{seed}", days_ago, 0.5 if how == "wrong" else 1, helped=how == "helped")
    standing = adviser(progress).standings[PCA]
    assert (standing.stage, (standing.due - date.today()).days) == (stage, days_left)


@pytest.mark.parametrize("shares, outcome", [([1, 0, 1], "alone"), ([1, 0], "missed"), ([0, 1], "aided")])
def test_the_latest_check_wins_and_a_correction_is_help(progress, shares, outcome):
    for share in shares:
        practise(progress, "pca-easy/1", 0, share)
    assert [(attempt.share, attempt.outcome) for attempt in adviser(progress).attempts] == [(shares[-1], outcome)]


def test_a_reshuffled_question_is_one_problem_and_its_solution_is_help(progress, client):
    first, second, *_ = (source.id for source in bank.select(CATALOGUE, "concept", "hmm"))
    for seed in range(4):
        practise(progress, f"{first}/{seed}", 0)
    progress.mark_helped("local", f"{second}/1")
    practise(progress, f"{second}/2", 0)
    assert [attempt.outcome for attempt in adviser(progress).attempts] == ["alone", "aided"]
    assert '<dd id="done">2<' in client.get("/progress").text


@pytest.mark.parametrize("has_history, title", [(False, "Minimum-error and minimum-risk"), (True, "The perceptron")])
def test_what_next_opens_what_it_names(page, address, progress, has_history, title):
    if has_history:
        weeks_of_practice(progress)
    page.goto(address)
    expect(page.locator("#next h2")).to_contain_text(title)
    expect(page.locator("#reason")).to_contain_text("9 days ago" if has_history else "the place to begin")
    page.locator("#next a").click()
    expect(page.locator("h1")).to_contain_text(title)
    page.go_back()
    page.get_by_role("link", name="Hidden Markov models").click()
    page.get_by_role("link", name="Viterbi's algorithm").click()
    expect(page.locator("h1")).to_have_text("Viterbi's algorithm")


@pytest.mark.parametrize("answers", [True, False])
def test_another_concept_question_is_new_until_there_are_no_more(page, address, answers):
    count, seen = len(bank.select(CATALOGUE, "concept", "hmm")), set()
    page.goto(f"{address}next?topic=hmm&exercise=concept")
    for _ in range(count):
        seen.add(page.url.split("/")[-2])
        if answers:
            page.locator(".choices input").first.check()
            page.locator("#check").click()
            expect(page.locator("#score")).to_be_visible()
        with page.expect_navigation():
            page.get_by_role("link", name="Another like this").last.click()
    assert len(seen) == count > 1
    expect(page.locator("h1")).to_have_text("There are no more of these")
    expect(page.locator(".lead")).to_contain_text("seen every question" if answers else f"Not answered yet: {count}")


@pytest.mark.parametrize("exercise", course.IN_EVERY_TOPIC)
def test_fixed_questions_come_back_another_day_the_missed_one_first(progress, client, exercise):
    names, query = [source.id for source in bank.select(CATALOGUE, exercise, "hmm")], f"topic=hmm&exercise={exercise}"
    for name in names:
        practise(progress, f"{name}/1", 4, 0 if name == names[-1] else 1)
    assert opened(client, query)[0] == names[-1]
    assert "There are no more" in client.get(f"/next?{query}&after={names[0]}").text
    for name in names:
        practise(progress, f"{name}/2", 0)
    assert "There are no more" in client.get(f"/next?{query}").text


def test_the_level_follows_the_learner(progress, client):
    levels = []
    for seed, share in enumerate([1, 1, 0, 1]):
        levels.append(opened(client, "exercise=pca")[0])
        practise(progress, f"{levels[-1]}/{seed}", 0, share)
    assert levels == ["pca-easy", "pca-medium", "pca-hard", "pca-medium"]


def test_a_recurring_mistake_leads_to_a_problem_that_shows_it_until_it_is_avoided(progress, client):
    """The easy problem has no smoothing, so it will not do, although it is of the learner's level."""
    exercise, name = "naive-bayes", "not-smoothed"
    mistake = next(listed for listed in CATALOGUE.exercise(exercise).mistakes if listed.name == name)
    assert mistake not in question(f"{exercise}-easy").problem.mistakes
    for seed in (1, 2):
        practise(progress, f"{exercise}-hard/{seed}", 0, 0.5, mistake=name)
    practise(progress, f"{exercise}-easy/1", 0)
    practise(progress, f"{exercise}-easy/2", 0, 0.5)
    front = client.get("/").text
    assert "the same mistake in 2 problems" in front
    problem, seed = opened(client, html.unescape(re.search(r'href="/next\?([^"]+)"', front)[1]))
    assert wrong_steps(question(problem, seed).problem, mistake, question(problem, seed).weights)

    practise(progress, f"{problem}/{seed}", 0, helped=True)
    assert 'id="mistakes"' in client.get("/progress").text
    problem, seed = opened(client, f"exercise={exercise}&mistake={name}")
    practise(progress, f"{problem}/{seed}", 0)
    assert 'id="mistakes"' not in client.get("/progress").text and "same mistake" not in client.get("/").text


def test_whether_a_mistake_shows_is_worked_out_once_and_again_when_the_bank_changes(tmp_path, monkeypatch):
    def shows_after_a_start(level):
        """The easy problem has no smoothing."""
        options = bank.problems(CATALOGUE)[f"naive-bayes-{level}"].options
        listed = "".join(f"options.{name} = {json.dumps(value)}\n" for name, value in options.items())
        (tmp_path / "problems/mine.toml").write_text(f'[[problem]]\nid = "mine"\nexercise = "naive-bayes"\n{listed}')
        files.forget()
        revealing._drawn_from_bank.cache_clear()
        catalogue, progress = Catalogue((tmp_path,)), Progress(tmp_path / "progress.sqlite3")
        return revealing.shows(progress, catalogue, "not-smoothed", bank.problems(catalogue)["mine"], 1)

    (tmp_path / "problems").mkdir()
    assert [shows_after_a_start("easy"), shows_after_a_start("hard")] == [False, True]
    monkeypatch.setattr(revealing, "Dealer", None)
    assert shows_after_a_start("hard")


def test_a_mistake_of_a_convention_that_the_bank_lacks_leads_to_a_problem_with_it(client):
    reply = client.get("/next?exercise=naive-bayes&mistake=prior-smoothed", follow_redirects=True)
    assert 'id="check"' in reply.text
    assert reply.request.path == "/homework/naive-bayes" and reply.request.args["option.priors"] == "plain"


def test_progress_in_an_exercise_that_has_gone_breaks_no_page(progress, client):
    weeks_of_practice(progress)
    progress._run("UPDATE attempt SET exercise = 'gone', problem = 'gone/1' WHERE topic = 'hmm'")
    assert [client.get(path).status_code for path in ("/", "/progress", "/topic/hmm", "/next")] == [200, 200, 200, 302]
    assert [client.get(path).status_code for path in ("/topic/gone", "/next?exercise=gone")] == [404, 404]


@pytest.mark.parametrize("problem", ["pca-easy/1", "homework/1"])
def test_progress_follows_an_exercise_to_another_topic(progress, problem):
    progress.record("local", Check(time.time(), "former", "pca", problem, 1, False, ""), {})
    assert list(adviser(progress).standings) == [PCA]


def test_the_front_page_loads_only_the_exercises_that_it_names(progress, client, monkeypatch):
    weeks_of_practice(progress)
    loaded, load = set(), Catalogue.exercise
    monkeypatch.setattr(Catalogue, "exercise", lambda self, name: loaded.add(name) or load(self, name))
    client.get("/")
    assert loaded == {"perceptron", "pca", "kmeans", "svm-hard"}


def test_the_course_names_real_exercises_under_their_own_topics():
    placed = {name: topic for topic, names in course.COURSE.items() for name in names.split()}
    assert placed == {name: CATALOGUE.topic_of(name) for name in placed}
    assert set(CATALOGUE.topics) <= set(course.COURSE)
