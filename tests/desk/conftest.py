import shutil

import pytest
from desk_support import desk_inside
from return_support import build


@pytest.fixture(scope="session")
def printed_quiz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        build(formats=["pdf"])
    return folder


@pytest.fixture
def quiz(printed_quiz, quizgen, tmp_path):
    """The exam of return_support.py, in the working folder."""
    shutil.copytree(printed_quiz, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def markers(quiz):
    with desk_inside() as visitors:
        yield visitors


@pytest.fixture
def lead(markers):
    return markers[0]
