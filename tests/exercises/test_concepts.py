"""concept and written, and their bank."""

import re
from collections import Counter
from random import Random

import pytest
from support import posed, verdicts

from quizgen import translation
from quizgen.errors import InputError
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue
from quizgen.render.templating import templates
from quizgen.render.views import QuestionView

CATALOGUE = Catalogue()
PRIMES = {"prompt": "Which is prime?", "choices": ["four", "five", "six", "seven, 100% so"], "correct": 2}
PROOF = {"prompt": "Prove it.", "answer": "By induction.", "rubric": ["The base", "The step"], "marks": [1, 2]}


@pytest.fixture(scope="module")
def concepts():
    return bank.select(CATALOGUE, "concept")


@pytest.mark.parametrize(("typed", "verdict"), [("B", "correct"), ("(b)", "correct"), ("A", "wrong")])
def test_one_right_choice(typed, verdict):
    assert verdicts(posed("concept", PRIMES), choice=typed) == {"choice": verdict}


@pytest.mark.parametrize(
    ("typed", "verdict"), [("D, B", "correct"), ("BD", "correct"), ("B", "wrong"), ("ABD", "wrong")]
)
def test_all_that_apply_is_judged_whole(typed, verdict):
    assert verdicts(posed("concept", PRIMES | {"correct": [2, 4]}), choice=typed) == {"choice": verdict}


def test_all_that_apply_may_have_one_right_choice():
    question = posed("concept", PRIMES, all_that_apply=True)
    assert verdicts(question, choice="B") == {"choice": "correct"}
    assert verdicts(question, choice="B, D") == {"choice": "wrong"}


@pytest.mark.parametrize(("correct", "right"), [(2, {"five"}), ([2, 4], {"five", "seven, 100% so"})])
def test_shuffling_keeps_the_right_texts_right(correct, right):
    shuffled = [
        CATALOGUE.exercise("concept").shuffle(Random(seed), PRIMES | {"correct": correct}) for seed in range(30)
    ]
    for given in shuffled:
        assert {given["choices"][number - 1] for number in given["correct"]} == right
    assert {given["choices"].index("five") for given in shuffled} == {0, 1, 2, 3}


@pytest.mark.parametrize("choice", ["None of the above", "以上都不对"])
def test_a_choice_that_depends_on_its_place_is_not_shuffled(choice):
    with pytest.raises(InputError, match=r"choices: \[3\]: the choices are shuffled"):
        CATALOGUE.exercise("concept").shuffle(Random(0), PRIMES | {"choices": ["four", "five", choice]})


def test_rubric_is_printed_in_percentages():
    question = posed("written", PROOF)
    solution = QuestionView(1, question, templates()).solution
    assert question.is_marked_by_hand
    assert "By induction." in solution
    assert "- **33.3%** The base\n- **66.7%** The step" in solution
    assert "33.3%" not in str(QuestionView(1, question, templates(), shows_rubrics=False).solution)


@pytest.mark.parametrize(
    ("exercise", "given", "message"),
    [
        ("concept", PRIMES | {"correct": 0}, "correct: .*not from 1 to 4"),
        ("concept", PRIMES | {"correct": [2, 5]}, r"correct: \[2\]: 5 is not from 1 to 4"),
        ("concept", PRIMES | {"correct": [2, 2]}, r"correct: \[2\]: this repeats"),
        ("concept", PRIMES | {"choices": ["five", "five "]}, r"choices: \[2\]: this repeats"),
        ("concept", PRIMES | {"choices": ["four", " "]}, r"choices: \[2\]: this text is blank"),
        ("written", PROOF | {"answer": ""}, "answer: this text is blank"),
        ("written", PROOF | {"marks": [1, 2, 3]}, "marks: .*number of rubric lines is 2"),
        ("written", PROOF | {"marks": [1, 1.5]}, r"marks: \[2\]: 1.5 is not a whole number"),
    ],
)
def test_bad_input(exercise, given, message):
    with pytest.raises(InputError, match=message):
        posed(exercise, given)


def test_every_topic_has_concept_questions(concepts):
    counts = Counter(source.topic for source in concepts)
    assert min(counts[topic] for topic in bank.topics(CATALOGUE)) >= 3


def test_no_explanation_names_a_choice_by_its_place(concepts):
    place = re.compile(r"\b(choice|option|answer) \(?[A-E1-5]\b|\b(first|second|third|last) (choice|option)")
    assert [source.id for source in concepts if place.search(source.given["explanation"])] == []


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("pick", [max, min])
def test_length_does_not_give_the_right_choice_away(concepts, language, pick):
    translate, wins = translation.translator(language), []
    for given in (source.given for source in concepts if isinstance(source.given["correct"], int)):
        lengths = [len(translate(choice)) for choice in given["choices"]]
        wins.append((lengths[given["correct"] - 1] == pick(lengths)) / lengths.count(pick(lengths)))
    assert sum(wins) / len(wins) < 0.35


def test_all_that_apply_does_not_offer_none():
    question = posed("concept", {"prompt": "Which are odd?", "choices": ["1", "2", "3"], "correct": [1, 3]})
    assert "none" not in question.problem.parts["choice"].kind.instruction().text
