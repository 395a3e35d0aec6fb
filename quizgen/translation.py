"""The gettext catalogues: every `.po` file under `locales/<language>/`."""

from importlib.resources import files
from pathlib import Path

from quizgen.errors import unknown
from quizgen.files import remembered
from quizgen.messages import Translate

TEMPLATES = Path(str(files("quizgen.templates")))


@remembered
def languages(folders: tuple[Path, ...] = ()) -> list[str]:
    """English, and each language that has a catalogue in quizgen or in one of `folders`."""
    found = {path.parent.name for root in (TEMPLATES, *folders) for path in root.glob("locales/*/*.po")}
    return ["en", *sorted(found - {"en"})]


@remembered
def catalogue(language: str, folders: tuple[Path, ...] = ()) -> dict[str, str]:
    """English text to its translation. An entry in `folders` overrides quizgen's."""
    if language not in languages(folders):
        raise unknown("language", language, languages(folders))
    paths = [path for root in (TEMPLATES, *folders) for path in sorted(root.glob(f"locales/{language}/*.po"))]
    return {english: text for path in paths for english, text in read_catalogue(path).items()}


def read_catalogue(path: Path) -> dict[str, str]:
    from babel.messages.pofile import read_po

    with path.open(encoding="utf-8-sig") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}


def translator(language: str, folders: tuple[Path, ...] = ()) -> Translate:
    """A function from English text to `language`; text with no entry stays as it is."""
    entries = catalogue(language, folders)
    return lambda text: entries.get(text, text)
