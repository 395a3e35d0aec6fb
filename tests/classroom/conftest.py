import shutil

import pytest
from exam_support import EXAMPLE, QUICK

from quizgen import api


@pytest.fixture(scope="session")
def built_example(tmp_path_factory):
    folder = shutil.copytree(
        EXAMPLE, tmp_path_factory.mktemp("example") / "copy", ignore=shutil.ignore_patterns("homework")
    )
    api.build(folder / "quiz.toml", folder / "exam", roster=folder / "roster.csv", **QUICK)
    return folder


@pytest.fixture
def example(built_example, quizgen, tmp_path):
    """The guide's example files and their exam, in the working folder."""
    shutil.copytree(built_example, tmp_path, dirs_exist_ok=True)
    return quizgen
