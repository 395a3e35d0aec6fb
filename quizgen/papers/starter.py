"""The files that an instructor's own exercise starts from."""

import re
from pathlib import Path

from quizgen import files, translation
from quizgen.errors import InputError
from quizgen.papers.catalogue import Catalogue


def write_starter(name: str, folder: Path) -> list[Path]:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 60:
        raise InputError("a name has only small letters, digits and dashes, as in gradient-descent", name[:80])
    if name in Catalogue().names:
        raise InputError("quizgen has an exercise of this name; choose another", name)
    targets = {
        "exercise": folder / "exercises" / f"{name.replace('-', '_')}.py",
        "template": folder / "exercises" / f"{name}.md.j2",
        "problems": folder / "problems" / f"{name}.toml",
        "paper": folder / "papers" / f"{name}-quiz.toml",
    }
    for path in targets.values():
        if path.exists():
            raise InputError("this exists already, and is not overwritten", str(path))
    starter = translation.TEMPLATES / "starter"
    return [
        files.write(path, (starter / f"{kind}.txt").read_text("utf-8").replace("NAME", name))
        for kind, path in targets.items()
    ]
