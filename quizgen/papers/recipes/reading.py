"""Read a question's file into an exercise, and try it, so that a fault shows at once and with its line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

from quizgen.answers.grammar import UnreadableError
from quizgen.core import givens as declared
from quizgen.core.exercise import Exercise
from quizgen.messages import Message
from quizgen.papers.recipes import drawing, givens, kinds, solution, steps
from quizgen.papers.recipes.arrays import described, shape
from quizgen.papers.recipes.document import Node, read_document
from quizgen.papers.recipes.evaluation import Scope
from quizgen.papers.recipes.faults import UndefinedError
from quizgen.papers.recipes.givens import Given
from quizgen.papers.recipes.notation import Notation
from quizgen.papers.recipes.passages import Filled, read_passage
from quizgen.papers.recipes.recipe import Recipe, order_name, step_value
from quizgen.papers.recipes.rules import Namespace, check_name
from quizgen.papers.recipes.steps import Context, Step

MOST_STEPS = 26
KEYS = (
    "title", "topic", "level", "question text statement", "given givens", "require requires", "part parts", "step steps",
    "explanation solution", "variables variable",
)  # fmt: skip
OF_A_LONE_PART = [key for key in steps.KEYS if not set(key.split()) & {"explanation", "variables", "prompt", "asked"}]
ADVICE = steps.ADVICE | dict.fromkeys(
    ["folders", "exercise", "problem"],
    "a paper or a bank file cannot stand in exercises/; move it to papers/ or problems/",
)

Table = dict[str, Node]


def read_exercise(path: Path) -> Exercise:
    recipe, title = read_recipe(path)
    fields = {given.name: given.declaration() for given in recipe.givens if given.pool}
    for step in recipe.steps:
        if step.choices and step.choices.is_shuffled:
            size = declared.Size(Message("choices"), len(step.choices.texts), len(step.choices.texts))
            about = Message("The order in which the choices are printed")
            fields[order_name(step)] = declared.integers(about, size, high=size.most, default=None)
    points = [step.points for step in recipe.steps if step.is_asked]
    return Exercise(
        title,
        givens.given_class(fields),
        recipe.parts,
        recipe.solve,
        draw=partial(drawing.draw, recipe),
        validate=recipe.validate,
        mistakes=[mistake for step in recipe.steps for mistake in step.mistakes],
        twin=recipe.twin,
        passages={"question": partial(solution.question, recipe), "solution": partial(solution.solution, recipe)},
        points=None if None in points else sum(filter(None, points), Fraction(0)),
        rubric=partial(solution.rubric, recipe),
    )


def read_recipe(path: Path) -> tuple[Recipe, Message]:
    """The recipe and its title."""
    root = read_document(path)
    if isinstance(root.value.get("question"), list):
        raise root["question"].fault(ADVICE["folders"])
    top = root.table(*KEYS, *OF_A_LONE_PART, "prompt", advice=ADVICE)
    _check_shelf(top)
    given_nodes, requirements = _given_nodes(top)
    tables = _step_tables(root, top, requirements)
    taken: dict[str, Node] = {}
    for name, node in [*given_nodes.items(), *((name, table.get("name", node)) for name, node, table, _ in tables)]:
        check_name(name, node, taken)
        taken[name] = node
    names = [name for name, *_ in tables]
    hidden = dict.fromkeys(names, "is worked out by the student, so it cannot stand here; only givens can")
    printed = Namespace(set(given_nodes), barred=hidden)
    question = [read_passage(top["question"], printed)] if "question" in top else []
    variables = steps.read_variables(top["variables"], taken) if "variables" in top else {}
    explanation = read_passage(top["explanation"], Namespace(set(taken))) if "explanation" in top else None
    read, everything = _steps(tables, Context(printed, printed, variables, question, taken, explanation))
    recipe = Recipe(
        question,
        _givens(given_nodes, printed),
        [everything.rule(node) for node in requirements],
        read,
        read_passage(top["explanation"], everything) if "explanation" in top else None,
        _notation(given_nodes, read),
    )
    _check_whole(recipe, root)
    _try(recipe)
    if "title" not in top:
        return recipe, Filled(re.sub("[-_]+", " ", path.stem).capitalize(), {})
    title = read_passage(top["title"], Namespace(barred=dict.fromkeys(taken, "cannot stand in a title")), is_line=True)
    title.check_latex(Scope())
    return recipe, title.filled(Scope(), recipe.notation)


def _check_shelf(top: Table) -> None:
    if "topic" in top and not re.fullmatch(r"\w[\w -]{0,59}", top["topic"].text().strip()):
        raise top["topic"].fault("a topic is a few words, such as bayes or linear algebra")
    if "level" in top and top["level"].text().strip().lower() not in ("easy", "medium", "hard"):
        raise top["level"].fault("choose from easy, medium, hard")


def _given_nodes(top: Table) -> tuple[Table, list[Node]]:
    """The givens, and the requirements. TOML puts a `require` that is typed below them into their table."""
    requirements = top["require"].items() if "require" in top else []
    if "given" not in top:
        return {}, requirements
    if not isinstance(top["given"].value, dict) or len(top["given"].value) > givens.MOST_GIVENS:
        raise top["given"].fault(f"up to {givens.MOST_GIVENS} givens are expected under [given], in single brackets")
    nodes = {name: top["given"][name] for name in top["given"].value}
    for name in nodes.keys() & {"title", "question", "topic", "answer", "prompt", "explanation"}:
        raise nodes[name].fault("this stands under [given], so it is read as a given; move it above that line")
    return nodes, requirements + (nodes.pop("require").items() if "require" in nodes else [])


def _tables(node: Node) -> list[Node]:
    """Those under `[[part]]`, or under `[part.NAME]`."""
    if isinstance(node.value, dict) and all(isinstance(table, dict) for table in node.value.values()):
        return [replace(node[name], value={"name": name} | table) for name, table in node.value.items()]
    return node.items()


def _step_tables(root: Node, top: Table, requirements: list[Node]) -> list[tuple[str, Node, Table, bool]]:
    """Each step's name, table, and whether it is asked, in the file's order. Their requirements join the others."""
    lone = {key: node for key, node in top.items() if key not in [known.split()[0] for known in KEYS]}
    listed = [(item, key == "part") for key in ("part", "step") if key in top for item in _tables(top[key])]
    if lone and "part" in top:
        raise next(iter(lone.values())).fault("in a file with [[part]] tables, this belongs in one of them")
    if not lone and not any(is_asked for _, is_asked in listed):
        raise root.fault("nothing is asked; add a [[part]] with a prompt and an answer")
    tables = [(node, node.table(*steps.KEYS, "require", advice=steps.ADVICE), is_asked) for node, is_asked in listed]
    tables.sort(key=lambda entry: entry[0].line)
    tables += [(lone.get("answer") or next(iter(lone.values())), lone, True)] if lone else []
    if len(tables) > MOST_STEPS:
        raise tables[MOST_STEPS][0].fault(f"a question may have {MOST_STEPS} parts and steps at most")
    named: dict[str, Node] = {}
    found = []
    for number, (node, table, is_asked) in enumerate(tables, 1):
        requirements += table.pop("require").items() if "require" in table else []
        name = (
            table["name"].text()
            if "name" in table
            else "answer"
            if table is lone or len(tables) == 1
            else f"part{number}"
        )
        place = table.get("name", node)
        if not re.fullmatch(r"[A-Za-z]\w*(?<!_)", name, re.ASCII):
            raise place.fault(
                "a part's name heads a column of answers, so it has only A to Z, digits and _, a letter first"
            )
        if (other := named.setdefault(name.lower(), place)) is not place:
            raise place.fault(
                f"the name '{name}' is already used in line {other.line}; parts must differ in more than case"
            )
        found.append((name, node, table, is_asked))
    return found


def _steps(tables: Sequence[tuple[str, Node, Table, bool]], context: Context) -> tuple[list[Step], Namespace]:
    """The steps, and the names that there are after the last."""
    read: list[Step] = []
    barred = {name: f"is a later part (line {node.line}); move it above this one" for name, node, _, _ in tables}
    names = Namespace(set(context.printed.known), barred=barred)
    for name, node, table, is_asked in tables:
        barred[name] = "is this part itself; a formula can use only givens and earlier parts"
        step = steps.read_step(name, node, table, replace(context, earlier=names), is_asked=is_asked)
        barred[name] = "is a written part, which has no value"
        names.known |= {name} if step.rule else set()
        names.expressions |= {name: tuple(step.variables)} if step.variables else {}
        read.append(step)
    return read, names


def _givens(nodes: Mapping[str, Node], names: Namespace) -> list[Given]:
    """The givens in the file's order, but each after those that it needs."""
    read = {name: givens.read_given(name, node, names) for name, node in nodes.items()}
    needs = {name: [other for other in read if other in given.needs] for name, given in read.items()}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        raise nodes[circle[0]].fault(f"this is defined by itself: {' needs '.join(circle)}") from None
    ordered: dict[str, Given] = {}
    while len(ordered) < len(read):
        name = next(name for name in read if name not in ordered and ordered.keys() >= set(needs[name]))
        ordered[name] = read[name]
    return list(ordered.values())


def _notation(given_nodes: Mapping[str, Node], read: Sequence[Step]) -> Notation:
    typed = " ".join(_scalars(node.value for node in given_nodes.values()))
    formulas = " ".join(_scalars(step.rule.node.value for step in read if step.rule and not step.choices))
    if re.search(r"\.\d|\d%|\dE-", typed + formulas):
        return Notation("decimals")
    return Notation("fractions" if re.search(r"\d */ *\d", typed) else "either")


def _scalars(values: Any) -> Iterator[str]:
    for value in values:
        if isinstance(value, list | dict):
            yield from _scalars(value.values() if isinstance(value, dict) else value)
        else:
            yield str(value)


def _check_whole(recipe: Recipe, root: Node) -> None:
    asked = [step for step in recipe.steps if step.is_asked]
    if not any(step.points != 0 for step in asked):
        raise recipe.steps[0].node.fault("some part must be asked, for more than 0 points")
    if not recipe.question and not all(step.prompt for step in asked):
        raise root.fault("the question has no text; add question = '…' at the top of the file")
    needed = {name for step in asked if step.rule for name in step.rule.names}
    for step in reversed(recipe.steps):
        needed |= step.rule.names if step.rule and step.name in needed else set()
    for given in reversed(recipe.givens):
        needed |= given.names if given.name in needed else set()
        if given.name in needed - recipe.shown and given.pool and not given.is_fixed:
            raise given.node.fault(
                f"an answer depends on this, but no student is told it; put << {given.name} >> in the question"
            )
    named: set[str] = set()
    for mistake, rule in (pair for step in recipe.steps for pair in step.mistakes.items()):
        if mistake.name in named:
            raise rule.node.fault(f"two mistakes are called '{mistake.name}'")
        named.add(mistake.name)


def _try(recipe: Recipe) -> None:
    """Work a few draws, their mistakes and their text."""
    for written in list(islice(drawing.draws(recipe, Random(0)), drawing.TRIAL_DRAWS)):
        given = SimpleNamespace(**written)
        scope = recipe.scope(given)
        for step, part in zip(recipe.steps, recipe.worked(given, scope), strict=True):
            _try_mistakes(step, part.kind, Scope(scope.values))
        for passage in recipe.passages:
            passage.check_latex(Scope(scope.values), recipe.notation)


def _try_mistakes(step: Step, kind: Any, scope: Scope) -> None:
    for rule in step.mistakes.values():
        if not kind.numeric:
            raise rule.node.fault("true or false has no mistakes to tell apart; say why in 'explanation'")
        assert step.rule
        try:
            right, wrong = (step_value(step, each, Scope(scope.values)) for each in (step.rule, rule))
            if shape(wrong) != shape(right) or isinstance(wrong, bool | str):
                raise rule.node.fault(f"this gives {described(wrong)}, but the answer is {described(right)}")
            kinds.as_answer(kind, wrong)
        except UnreadableError:
            raise rule.node.fault("the answer is a polynomial, so a mistake must be one too") from None
        except UndefinedError:
            continue
