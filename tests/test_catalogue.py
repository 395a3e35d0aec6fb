import pytest

from quizgen.checks.suite import check_exercise
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue

CATALOGUE = Catalogue()


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_exercise_passes_its_checks(name):
    report = check_exercise(name, seeds=10)
    assert report.faults == ()
    assert report.has_twin or CATALOGUE.topic_of(name) == "concepts"


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_bank_has_every_level(name):
    assert {source.level for source in bank.select(CATALOGUE, name)} == set(bank.LEVELS)
