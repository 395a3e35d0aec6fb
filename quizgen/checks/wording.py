"""Find all the text that students read, so that none goes untranslated."""

import ast
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from quizgen import translation
from quizgen.core.givens import declarations
from quizgen.files import read_toml
from quizgen.papers import bank
from quizgen.papers.catalogue import BUILT_IN, Catalogue
from quizgen.papers.recipes.reading import read_recipe
from quizgen.render.templating import templates


def texts(catalogue: Catalogue, files: Sequence[Path] = ()) -> dict[str, Path]:
    """Each text in `files`, or in quizgen and the catalogue's folders, with the first file that has it."""
    roots = BUILT_IN.parent, translation.TEMPLATES, bank.BANK, *catalogue.folders
    paths = files or [
        path for root in roots for suffix in ("py", "j2", "toml") for path in sorted(root.rglob(f"*.{suffix}"))
    ]
    found: dict[str, Path] = {}
    for path in paths:
        for text in {".py": _in_module, ".j2": _in_template}.get(path.suffix, _in_bank)(path, catalogue):
            found.setdefault(text, path)
    return {text: path for text, path in found.items() if text}


def untranslated(language: str, catalogue: Catalogue, files: Sequence[Path] = ()) -> str:
    from babel.messages import Catalog
    from babel.messages.pofile import write_po

    is_known = language in translation.languages(catalogue.folders)
    known = translation.catalogue(language, catalogue.folders) if is_known else {}
    missing = Catalog()
    for text in texts(catalogue, files):
        if text not in known:
            missing.add(text).flags.clear()
    file = io.BytesIO()
    write_po(file, missing, width=0, omit_header=True)
    return file.getvalue().decode()


def _in_module(path: Path, catalogue: Catalogue) -> Iterator[str]:
    calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        if ast.unparse(call.func) == "Message" and call.args and isinstance(call.args[0], ast.Constant):
            yield str(call.args[0].value)


def _in_template(path: Path, catalogue: Catalogue) -> Iterator[str]:
    for _, _, text in templates().environment.extract_translations(path.read_text("utf-8-sig")):
        yield text


def _in_bank(path: Path, catalogue: Catalogue) -> Iterator[str]:
    if path.parent.name == "exercises" and (name := path.stem.replace("_", "-")) in catalogue.levels:
        recipe, title = read_recipe(path)
        yield from (title.text, *(passage.text for passage in recipe.passages))
        yield from (mistake.feedback.text for mistake in catalogue.exercise(name).mistakes)
    if path in bank.ready_papers(catalogue).values():
        yield str(read_toml(path).get("title", ""))
    for source in bank.problems(catalogue).values():
        if source.given and Path(source.place[0]) == path:
            for name, declared in declarations(catalogue.exercise(source.exercise).given).items():
                yield from _strings(source.given.get(name, [])) if declared.prose else ()


def _strings(value: Any) -> list[str]:
    return [text for item in value for text in _strings(item)] if isinstance(value, list) else [str(value)]
