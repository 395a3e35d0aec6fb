import re

import pytest

from quizgen import translation
from quizgen.checks import wording
from quizgen.papers.catalogue import Catalogue

CATALOGUES = sorted(translation.TEMPLATES.glob("locales/*/*.po"))


@pytest.fixture(scope="module")
def texts():
    return wording.texts(Catalogue())


def test_everything_that_a_student_reads_has_chinese(texts):
    known = translation.catalogue("zh")
    assert len(texts) > 300
    assert {text: path.name for text, path in texts.items() if text not in known} == {}


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
def test_translations_are_used_and_keep_their_math_and_slots(path, texts):
    for english, translated in translation.read_catalogue(path).items():
        assert english in texts
        for pattern in (r"\$\$[^$]+\$\$|\$[^$]+\$", r"%\(\w+\)s"):
            assert set(re.findall(pattern, translated)) == set(re.findall(pattern, english)), english


def test_a_text_has_one_translation():
    seen = {}
    for path in CATALOGUES:
        for english, translated in translation.read_catalogue(path).items():
            assert seen.setdefault((path.parent.name, english), translated) == translated, f"{english} in {path.name}"
