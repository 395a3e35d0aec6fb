import pytest

from quizgen.checks import suite
from quizgen.errors import KeyMismatchError
from quizgen.papers import bank, catalogue
from quizgen.papers.catalogue import Catalogue

CATALOGUE = Catalogue()


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_exercise_passes_its_checks(name, monkeypatch):
    """Every bank problem is typeset. They stand for the usual options, and seed 1 for unusual ones."""
    monkeypatch.setattr(suite, "TYPESET_SEEDS", (1,))
    report = suite.check_exercise(name, seeds=10)
    assert report.faults == ()
    assert report.has_twin or CATALOGUE.topic_of(name) == "concepts"


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_bank_has_every_level(name):
    assert {source.level for source in bank.select(CATALOGUE, name)} == set(bank.LEVELS)


def test_an_exercise_whose_twin_is_misnamed_does_not_load(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "BUILT_IN", tmp_path / "exercises")
    with pytest.raises(KeyMismatchError, match=r"reference/hmm/hmm_forward\.py is missing"):
        catalogue._load("forward", tmp_path / "exercises" / "hmm" / "hmm_forward.py", "hmm")
