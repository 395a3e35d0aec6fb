"""A `[[part]]` or a `[[step]]` table, as it is read."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from quizgen.answers.formula import plain_variable
from quizgen.core.work import Mistake
from quizgen.errors import InputError
from quizgen.papers.recipes.arrays import shape
from quizgen.papers.recipes.choices import Choices, read_choices
from quizgen.papers.recipes.document import Node
from quizgen.papers.recipes.evaluation import Scope
from quizgen.papers.recipes.passages import Filled, Passage, read_passage, read_symbol
from quizgen.papers.recipes.rules import Namespace, Rule, check_name
from quizgen.papers.recipes.symbols import symbol_of
from quizgen.papers.recipes.syntax import subtrees

MOST_MISTAKES = 8
MOST_RUBRIC_LINES = 20
MOST_VARIABLES = 4
KEYS = (
    "name id", "prompt question text", "answer formula value correct model_answer", "points weight marks", "symbol",
    "explanation solution", "mistakes mistake", "asked ask", "choices options", "multiple all_that_apply", "shuffle",
    "rubric", "variables variable", "range", "exact",
)  # fmt: skip
ADVICE = {
    **dict.fromkeys(
        ["type", "kind"], "leave this out: a part's kind follows from its 'answer', 'choices', 'variables' or 'rubric'"
    ),
    **dict.fromkeys(
        ["tolerance", "digits", "decimals", "precision"],
        "numbers are marked to the paper's 'digits'; for no tolerance at all write exact = true",
    ),
    **dict.fromkeys(["unit", "units"], "name the unit at the end of the prompt, as in 'The speed, in m/s'"),
    **dict.fromkeys(["title", "topic", "level"], "this belongs at the top of the file, above [given] and the parts"),
}
FOR_NUMBERS = ("mistakes", "variables", "range", "exact")

Domains = Mapping[str, tuple[float, float] | None]
"""An expression's variables, each with the range in which answers are compared, if the author gives one."""


@dataclass(frozen=True, eq=False)
class Step:
    """A step with no `rule` is written, and has a `rubric`."""

    name: str
    node: Node
    is_asked: bool
    symbol: str = ""
    prompt: Passage | None = None
    explanation: Passage | None = None
    points: Fraction | None = None
    rule: Rule | None = None
    mistakes: Mapping[Mistake, Rule] = field(default_factory=dict)
    variables: Domains = field(default_factory=dict)
    bounds: tuple[float, float] = (-math.inf, math.inf)
    is_exact: bool = False
    is_yes_or_no: bool = False
    choices: Choices | None = None
    model_answer: Passage | None = None
    rubric: Sequence[tuple[Passage, Fraction]] = ()

    @property
    def is_unnamed(self) -> bool:
        """Whether its name says nothing, and so is not printed."""
        return bool(re.fullmatch(r"answer|(part|q)_?(\d+|[a-z])", self.name))

    @property
    def printed(self) -> list[Passage]:
        """The text that a student sees."""
        return [*filter(None, [self.prompt]), *(self.choices.texts if self.choices else ())] if self.is_asked else []

    @property
    def passages(self) -> list[Passage]:
        texts = [self.prompt, self.explanation, self.model_answer, *(line for line, _ in self.rubric)]
        return [*filter(None, texts), *(self.choices.texts if self.choices else ())]


@dataclass(frozen=True)
class Context:
    """What a step's text and formulas may name."""

    printed: Namespace
    """In what a student sees: the givens."""
    earlier: Namespace
    variables: Domains
    """The whole file's."""
    question: Sequence[Passage]
    taken: Mapping[str, Node]
    explanation: Passage | None = None
    """The whole question's."""


def read_step(name: str, node: Node, table: dict[str, Node], context: Context, *, is_asked: bool) -> Step:
    step = Step(
        name,
        node,
        table["asked"].flag() if "asked" in table else is_asked,
        read_symbol(table["symbol"]) if "symbol" in table else "",
        read_passage(table["prompt"], context.printed, is_line=True) if "prompt" in table else None,
        points=_points(table["points"]) if "points" in table else None,
    )
    if "rubric" in table:
        _refuse(table, (*FOR_NUMBERS, "choices", "multiple", "shuffle"), "a written part")
        explanation = read_passage(table["explanation"], context.earlier) if "explanation" in table else None
        return _written(replace(step, explanation=explanation), table, context.earlier)
    if "choices" not in table:
        _refuse(table, ("multiple", "shuffle"), "a part without 'choices'")
        step = _calculated(step, table, context)
    if "explanation" in table:
        step = replace(step, explanation=read_passage(table["explanation"], context.earlier.including(name)))
    if "choices" in table:
        _refuse(table, FOR_NUMBERS, "a part with choices; say what is wrong with the others in 'explanation'")
        around = [*context.question, *filter(None, [step.prompt])]
        choices = read_choices(table, context.printed, context.earlier, around, step.explanation or context.explanation)
        step = replace(step, choices=choices, rule=choices.rule)
    return step


def _refuse(table: Mapping[str, Node], keys: Sequence[str], what: str) -> None:
    for key in keys:
        if key in table:
            raise table[key].fault(f"this cannot be used in {what}")


def _constant(node: Node) -> float | Fraction:
    value = Scope().evaluate(Namespace().rule(node))
    if shape(value) or isinstance(value, bool):
        raise node.fault("a number is expected")
    return value  # type: ignore[no-any-return]


def _points(node: Node) -> Fraction:
    points = _constant(node)
    if not isinstance(points, Fraction) or not 0 <= points <= 1000 or points.denominator > 1000:
        raise node.fault("a number from 0 to 1000 is expected")
    return points


def _interval(node: Node) -> tuple[float, float]:
    ends = [float(end.value if end.is_number else _constant(end)) for end in node.items()]
    if len(ends) != 2 or not ends[0] < ends[1]:
        raise node.fault("the lowest and the highest value are expected, as in [0, 1]")
    return ends[0], ends[1]


def _written(step: Step, table: dict[str, Node], names: Namespace) -> Step:
    node = table["rubric"]
    if isinstance(node.value, dict):
        entries = [{"text": replace(node[line], value=line), "points": node[line]} for line in node.value]
    else:
        entries = [
            item.table("text criterion description", "points weight marks")
            if isinstance(item.value, dict)
            else {"text": item}
            for item in node.items()
        ]
    if not 1 <= len(entries) <= MOST_RUBRIC_LINES or not all("text" in entry for entry in entries):
        raise node.fault(f'a rubric has 1 to {MOST_RUBRIC_LINES} lines, each a text or {{ text = "…", points = 2 }}')
    rubric = [
        (
            read_passage(entry["text"], names, is_line=True),
            _points(entry["points"]) if "points" in entry else Fraction(1),
        )
        for entry in entries
    ]
    total = sum((points for _, points in rubric), Fraction(0))
    if not total:
        raise node.fault("some line must have points above 0")
    is_stated = step.points is None and any("points" in entry for entry in entries)
    model = read_passage(table["answer"], names) if "answer" in table else None
    return replace(step, rubric=rubric, model_answer=model, points=total if is_stated else step.points)


def _calculated(step: Step, table: dict[str, Node], context: Context) -> Step:
    if "answer" not in table:
        raise step.node.fault("this part has no 'answer'; one that a person marks needs a 'rubric'")
    answer, names = table["answer"], context.earlier
    variables = read_variables(table["variables"], context.taken) if "variables" in table else context.variables
    word = answer.value.strip().lower() if isinstance(answer.value, str) else ""
    if word in ("yes", "no") and word not in names.known:
        step, rule = replace(step, is_yes_or_no=True), names.rule(answer, str(word == "yes"))
    else:
        rule = _answer(answer, names.including(*variables))
    inherited = [x for tree in subtrees(rule.tree) if tree[0] == "name" for x in names.expressions.get(tree[1], ())]
    if "variables" in table or inherited or rule.names & variables.keys():
        step = replace(step, variables={**dict.fromkeys(inherited), **variables})
    if step.variables:
        _refuse(table, ("range", "exact"), "an expression")
    if len(step.variables) > MOST_VARIABLES:
        raise answer.fault(f"an expression may have {MOST_VARIABLES} variables at most")
    return replace(
        step,
        rule=rule,
        mistakes=_mistakes(table["mistakes"], step.name, names.including(*step.variables))
        if "mistakes" in table
        else {},
        bounds=_interval(table["range"]) if "range" in table else step.bounds,
        is_exact="exact" in table and table["exact"].flag(),
    )


def _answer(node: Node, names: Namespace) -> Rule:
    try:
        return names.rule(node)
    except InputError as error:
        words = re.findall(r"[^\W\d_]\w*", str(node.value))
        if words and not names.known & set(words) and re.match("unknown name .*; (choose|there)", str(error.cause)):
            advice = "An answer in words needs 'choices' or a 'rubric', and one in a variable needs variables = [\"x\"]"
            raise InputError(f"{error.cause}. {advice}", *error.place) from None
        raise


def read_variables(node: Node, taken: Mapping[str, Node]) -> Domains:
    if isinstance(node.value, dict):
        domains: Domains = {name: _interval(node[name]) for name in node.value}
    else:
        domains = dict.fromkeys(name for item in node.items() for name in item.text().replace(",", " ").split())
    for name, domain in domains.items():
        check_name(name, node, taken)
        if (
            not re.fullmatch(r"[a-df-zα-ορ-ω]\d{0,2}", plain_variable(name))
            or r"\text" in symbol_of(name)
            or name.startswith("xi")
        ):
            raise node.fault(f"'{name}' cannot be typed in an answer; a variable is one letter, such as t, w1 or theta")
        if domain and not max(map(abs, domain)) <= 1e6:
            raise node.fault("a variable's range must lie between -1e6 and 1e6")
    if len(set(map(plain_variable, domains))) < len(domains) or not 1 <= len(domains) <= MOST_VARIABLES:
        raise node.fault(f"1 to {MOST_VARIABLES} variables are expected, which differ in more than case")
    return domains


def _mistakes(node: Node, step: str, names: Namespace) -> dict[Mistake, Rule]:
    if len(node.items()) > MOST_MISTAKES:
        raise node.fault(f"a part may list {MOST_MISTAKES} mistakes at most")
    mistakes = {}
    for number, item in enumerate(node.items(), 1):
        table = item.table("answer formula value", "feedback message explanation hint", "name")
        if not table.keys() >= {"answer", "feedback"}:
            raise item.fault('a mistake needs both, as in { answer = "a + b", feedback = "…" }')
        if "<<" in table["feedback"].text():
            raise table["feedback"].fault("feedback is the same for every variant, so it takes no placeholder")
        feedback = read_passage(table["feedback"], Namespace(), is_line=True)
        feedback.check_latex(Scope())
        name = table["name"].text() if "name" in table else f"{step}-{number}"
        mistakes[Mistake(name, Filled(feedback.text, {}))] = names.rule(table["answer"])
    return mistakes
