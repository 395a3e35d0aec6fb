"""Write docs/exercises.md from the catalogue."""

from pathlib import Path
from random import Random

from quizgen.core.givens import declarations, required
from quizgen.core.options import choices, plain_options, spans
from quizgen.papers import bank
from quizgen.papers.catalogue import Catalogue, topic_title
from quizgen.papers.paper import Slot
from quizgen.papers.variants import make_question

PAGE = Path(__file__).with_name("exercises.md")
CATALOGUE = Catalogue()
INTRODUCTION = """# Exercises

An *exercise* is a kind of question that quizgen can ask with many different numbers. This page lists them all. To see one
with its solution, run `quizgen sheet NAME`. To put it in an exam, write `exercise = "NAME"` in a [paper](papers.md). Each
exercise that draws its numbers also comes at three levels: `NAME-easy`, `NAME-medium` and `NAME-hard`.

| Under each exercise | Is |
|---|---|
| Parts | What it asks for, by the names to use in `ask` and `answers`. Other numbers may add or remove a part. One that is *on request* is asked only if you name it |
| Givens | Its inputs, by the names to use in `given` if you supply your own numbers |
| At most | The largest problem that it takes |
| Options | Its settings, with the default first. One in **bold** is a convention on which textbooks differ: the question states it, and it holds for your own numbers too. The others only affect the numbers that are drawn |
| Mistakes named | The wrong methods that the feedback recognises |

Givens can be more than plain numbers:

| For | Write |
|---|---|
| Words as values and classes | `x = [["sunny", "hot"], ...]`, `y = ["no", ...]`, in `naive-bayes` and `information-gain`. Classes are in rising or alphabetical order |
| Names | A given that ends in `_names` gives words for 1, 2 and so on: `symbol_names = ["walk", "shop"]`. You can then use the words in other givens (`obs = ["shop", "walk"]`) and in answers. A word has at most 30 characters |
| A square root | `"sqrt(10)"`, `"2*sqrt(2)"`: exact for a distance, a radius and a Gaussian's width `sigma`. Elsewhere it is refused, with the decimal to write |
| Distances | The whole matrix, or its lower or upper triangle, with or without the zeros of the diagonal |
| `C` in `pca`, `Sigma`, the similarities `B` | The whole matrix, or a triangle with its diagonal |

The {concept} concept, {true-false} true-false and {written} written questions, their keys and all Chinese text are model-written.
`python docs/gallery.py` makes this page.
"""


def allowed(options, key):
    values, span = choices(options)[key], spans(options).get(key)
    if span:
        return f"{values[0]}, or any {'whole ' * span.whole}number from {span.low} to {span.high}"
    return ", ".join(str(value).lower() for value in values)


def entry(name):
    exercise, sources = CATALOGUE.exercise(name), bank.select(CATALOGUE, name)
    problems = [make_question(Slot(()), source, CATALOGUE, Random(0)).problem for source in sources[:3]]
    parts = {part.name: part for problem in problems for part in problem.parts.values()}
    conventions, declared = plain_options(exercise.options()), declarations(exercise.given)
    sizes = {
        size.what.plain(): size.most for given in declared.values() for size in given.sizes if size.least < size.most
    }
    rows = {
        "Parts": [
            f"`{part.name}` {part.prompt.plain()}{'' if part.asked else ' (on request)'}" for part in parts.values()
        ],
        "Givens": [
            f"`{key}` {given.about.plain()}{'' if key in required(exercise.given) else ' (optional)'}"
            for key, given in declared.items()
        ],
        "At most": [f"{most} {what}" for what, most in sizes.items()],
        "Options": [
            f"{'**' * (key in conventions)}`{key}`{'**' * (key in conventions)} {allowed(exercise.options, key)}"
            for key in choices(exercise.options)
        ],
        "Mistakes named": [mistake.name for mistake in exercise.mistakes],
    }
    lines = [f"- {heading}: {'; '.join(items)}" for heading, items in rows.items() if items]
    return "\n".join([f"### {name}", "", f"{exercise.title.plain()}.", "", *lines, ""])


def page():
    counts = {name: len(bank.select(CATALOGUE, name)) for name in ("concept", "true-false", "written")}
    topics = {
        topic: [name for name in CATALOGUE.names if CATALOGUE.topic_of(name) == topic] for topic in CATALOGUE.topics
    }
    index = [f"| `{topic}` | {', '.join(f'[{name}](#{name})' for name in names)} |" for topic, names in topics.items()]
    sections = [
        text for topic, names in topics.items() for text in (f"## {topic_title(topic).plain()}\n", *map(entry, names))
    ]
    return "\n".join([INTRODUCTION.format(**counts), "| Topic | Exercises |", "|---|---|", *index, "", *sections])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
