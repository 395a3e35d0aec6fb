"""Find all the text that students read, so that none goes untranslated."""

import ast
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from quizgen import translation
from quizgen.core.givens import declarations
from quizgen.files import read_toml
from quizgen.messages import as_message
from quizgen.papers import bank
from quizgen.papers.catalogue import BUILT_IN, Catalogue
from quizgen.papers.recipes.reading import read_recipe
from quizgen.render.templating import templates

DECLARATIONS = ("numbers", "integers", "categories", "names", "text", "truth", "distances", "covariance")
WORDED = dict.fromkeys(DECLARATIONS, (0, "about")) | {
    "Exercise": (0, "title"),
    "Size": (0, "what"),
    "Part": (1, "prompt"),
    "row_part": (1, "prompt"),
    "symmetric_part": (1, "prompt"),
    "Mistake": (1, "feedback"),
    "Choice": (0, "options"),
    "Plot": (0, "alt"),
    "Graph": (0, "alt"),
    "require": (1, "cause"),
}
"""The calls that take a plain string for a message, and the position and name of that argument."""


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
    """The text of each `Message`, and in an exercise each plain string that stands for one."""
    source, worded = path.read_bytes(), WORDED if {"exercises", "core"} & set(path.parts[-3:]) else {}
    nodes = list(ast.walk(ast.parse(source))) if worded or b"Message" in source else []
    assigned = _assigned(nodes) if worded else {}
    for call in sorted((n for n in nodes if isinstance(n, ast.Call)), key=lambda n: (n.lineno, n.col_offset)):
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        if name == "Message":
            yield from (text for node in call.args[:1] for text in _literals(node, {}))
        elif name in worded:
            position, keyword = worded[name]
            for node in (*call.args[position : position + 1], *(k.value for k in call.keywords if k.arg == keyword)):
                yield from _literals(node, assigned)


def _assigned(nodes: list[ast.AST]) -> dict[str, list[ast.expr]]:
    """What each name in a module is ever set to."""
    found: dict[str, list[ast.expr]] = {}
    for node in (node for node in nodes if isinstance(node, ast.Assign)):
        names, values = node.targets[:1], [node.value]
        if isinstance(names[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
            names, values = names[0].elts, node.value.elts
        for name, one in zip(names, values, strict=False):
            found.setdefault(ast.unparse(name), []).append(one)
    return found


def _literals(node: ast.expr, assigned: Mapping[str, list[ast.expr]]) -> Iterator[str]:
    """The strings that an expression may be, or may list."""
    match node:
        case ast.Constant(value=str(text)):
            yield text
        case ast.IfExp(body=first, orelse=second):
            yield from (*_literals(first, assigned), *_literals(second, assigned))
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
            yield from (text for item in items for text in _literals(item, assigned))
        case ast.Name(id=name):
            yield from (text for value in assigned.get(name, []) for text in _literals(value, {}))


def _in_template(path: Path, catalogue: Catalogue) -> Iterator[str]:
    for _, _, text in templates().environment.extract_translations(path.read_text("utf-8-sig")):
        yield text


def _in_bank(path: Path, catalogue: Catalogue) -> Iterator[str]:
    if path.parent.name == "exercises" and (name := path.stem.replace("_", "-")) in catalogue.levels:
        recipe, title = read_recipe(path)
        yield from (title.text, *(passage.text for passage in recipe.passages))
        yield from (as_message(mistake.feedback).text for mistake in catalogue.exercise(name).mistakes)
    if path in bank.ready_papers(catalogue).values():
        yield str(read_toml(path).get("title", ""))
    for source in bank.problems(catalogue).values():
        if source.given and Path(source.place[0]) == path:
            for name, declared in declarations(catalogue.exercise(source.exercise).given).items():
                yield from _strings(source.given.get(name, [])) if declared.prose else ()


def _strings(value: Any) -> list[str]:
    return [text for item in value for text in _strings(item)] if isinstance(value, list) else [str(value)]
