"""The files that an instructor's own exercise starts from."""

import re
from pathlib import Path

from quizgen import files, translation
from quizgen.errors import InputError
from quizgen.papers.catalogue import Catalogue


def write_starter(name: str, folder: Path, *, toml: bool = False) -> list[Path]:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 60:
        raise InputError("a name has only small letters, digits and dashes, as in gradient-descent", name[:80])
    if name in Catalogue().names:
        raise InputError("quizgen has an exercise of this name; choose another", name)
    in_toml = {"question": folder / "exercises" / f"{name}.toml"}
    in_python = {
        "exercise": folder / "exercises" / f"{name.replace('-', '_')}.py",
        "template": folder / "exercises" / f"{name}.md.j2",
        "problems": folder / "problems" / f"{name}.toml",
    }
    paper = {"paper": folder / "papers" / f"{name}-quiz.toml"}
    targets = (in_toml if toml else in_python) | paper
    for path in (*targets.values(), in_toml["question"], in_python["exercise"]):
        if path.exists():
            raise InputError("this exists already, and is not overwritten", str(path))
    starter = translation.TEMPLATES / "starter"
    return [
        files.write(path, (starter / f"{kind}.txt").read_text("utf-8").replace("NAME", name))
        for kind, path in targets.items()
    ]
