"""Change several files of an exam's folder at once. Its record must be locked meanwhile."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from quizgen import files, staging
from quizgen.exams.exam import FILE

ARRIVING = Path("instructor", ".quizgen-arriving")
OUTDATED = "outdated.json"


def commit(new: Path, folder: Path, outdated: Iterable[Path] = ()) -> None:
    """Move the files under `new` to the same places in `folder`, and remove the `outdated` ones that they do not replace.

    Once this has begun, `recover` can finish it.
    """
    gone = [path.as_posix() for path in outdated if not (new / path).exists()]
    files.write(new / OUTDATED, json.dumps(gone))
    new.rename(folder / ARRIVING)
    recover(folder)


def recover(folder: Path) -> None:
    """Finish what a killed command had committed, and remove what it had not."""
    staging.sweep(folder / "instructor")
    if (folder / ARRIVING).is_dir():
        if (listing := folder / ARRIVING / OUTDATED).exists():
            for name in json.loads(listing.read_bytes()):
                (folder / name).unlink(missing_ok=True)
            listing.unlink()
        for path in sorted(staging.contents(folder / ARRIVING), key=lambda path: path.name == FILE):
            staging.move(folder / ARRIVING / path, folder / path)
        shutil.rmtree(folder / ARRIVING)
