"""pyproject.toml declares what the code imports, and users install nothing else."""

import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
FOR_USERS = [*PROJECT["project"]["dependencies"], *PROJECT["project"]["optional-dependencies"]["scan"]]
IMPORT = re.compile(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)? *(?:#.*)?$)", re.MULTILINE)
READ_NOT_IMPORTED = {"rapidocr", "tzdata"}
installed = cache(packages_distributions)


def names(requirements):
    return {re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-") for requirement in requirements}


def imported(*folders):
    """The distributions that the code in these folders imports. One that is not installed goes by its module's name."""
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    modules = {"".join(found) for path in paths for found in IMPORT.findall(path.read_text("utf-8"))}
    beside = {path.stem for path in paths if not path.is_relative_to(ROOT / "quizgen")}
    outside = modules - sys.stdlib_module_names - beside - {"quizgen", *folders}
    return names(name for module in outside for name in installed().get(module, [module]))


def test_users_install_exactly_what_quizgen_uses():
    assert imported("quizgen") | READ_NOT_IMPORTED == names(FOR_USERS)


def test_what_tests_and_scripts_import_is_declared():
    undeclared = imported("tests", "benchmarks", "docs") - names([*FOR_USERS, *PROJECT["dependency-groups"]["dev"]])
    assert undeclared == {"torch"}  # Only for training the handwriting model, whose script says so.
