"""A question and its solution must print, in every language and format."""

import re
from collections.abc import Iterator

from quizgen import translation
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import Paper
from quizgen.papers.question import Question
from quizgen.render.blocks import Display
from quizgen.render.documents import Document, views
from quizgen.render.html import HTML
from quizgen.render.typst_markup import TYPST

LEAKED = re.compile(r"Fraction\(|array\(|frozenset|np\.|\bNone\b|\bnan\b|<generator|\bsqrt\(|\d\.\d{12}")
UNTYPESET = re.compile(r"\$|\*\*|\\[a-zA-Z]")


def printing_faults(question: Question, catalogue: Catalogue, *, typeset: bool) -> Iterator[str]:
    """Convert the text and its math. With `typeset`, also draw the figures and make the whole pages."""
    for language in translation.languages(catalogue.folders):
        paper = Paper(language=language, catalogue=catalogue, calculator=not typeset)
        (view,) = views(paper, [question], draws_plots=typeset)
        blocks = [*view.statement, *view.solution, *(part.prompt for part in view.parts)]
        for text in (block.latex if isinstance(block, Display) else block for block in blocks):
            if isinstance(text, str) and (leak := LEAKED.search(text)):
                yield f"a Python value is printed as it is: {text[max(0, leak.start() - 30) : leak.end() + 30]}"
        TYPST.blocks(blocks)
        prose = re.sub(r"(?s)<(math|code).*?</\1>|<[^>]*>", "", HTML.blocks(blocks))
        if raw := UNTYPESET.search(prose):
            yield f"markup is printed as it is ({language}): {prose[max(0, raw.start() - 30) : raw.end() + 30]}"
        if typeset:
            for document in (Document(kind, paper, [view]) for kind in ("paper", "solutions", "key")):
                document.html()
                document.terminal()
                if language == "en":  # Other languages may need a font that this computer lacks.
                    document.pdf()
