"""Read one plain line of a number with both models. They learnt from different writing, so seldom err alike."""

import re
from collections.abc import Sequence

from quizgen.exams.readings import Doubt
from quizgen.intake.handwriting import number_model, recogniser
from quizgen.intake.handwriting.accounts import Account
from quizgen.intake.handwriting.marks import Mark, joined
from quizgen.intake.handwriting.recogniser import View
from quizgen.intake.handwriting.spelling import Texts, likeliest
from quizgen.intake.handwriting.strikes import is_struck

OWN_STRETCHES = (0.7, 0.85, 1.0)
QUICK_VIEW, FULL_VIEW = View(0.9, 0.08, 96), View()
AGREED = 0.9
"""When both models give one text this much, the full view is spared. It takes three times as long."""
FLOOR = 0.01
"""Added to each probability, since either model is sometimes sure and wrong."""
ODD = 0.05
"""How much less likely a text is beforehand if it is not `PLAUSIBLE`. One with a letter or the like stays a rival."""
STRUCK, OVERWRITTEN = 0.3, 0.45
"""From these probabilities on, a line counts as corrected."""
PLAUSIBLE = re.compile(r"\+1|-?(\d*\.?\d+(/-?\d*\.?\d*|%|e-?\d+|(×10)?\^-?\d+)?|\d+(\.\d+)+)|/\d+|.*\?.*")


def read_line(marks: Sequence[Mark]) -> tuple[Texts, Doubt]:
    ink = joined(marks).ink
    looks = [number_model.look(ink, stretch) for stretch in OWN_STRETCHES]
    own = _mean([likeliest(frames) for frames, _ in looks])
    struck = sum(struck for _, struck in looks) / len(looks)
    overwritten = sum(p for text, p in own.items() if "@" in text)
    doubt: Doubt = "struck through" if struck > STRUCK else "overwritten" if overwritten > OVERWRITTEN else ""
    if not doubt and is_struck(marks):
        doubt = "struck through"
    own = {text: p for text, p in own.items() if "@" not in text}
    views = [likeliest(recogniser.look(ink, QUICK_VIEW))]
    if not doubt and not any(min(p, views[0].get(text, 0)) > AGREED for text, p in own.items()):
        views.append(likeliest(recogniser.look(ink, FULL_VIEW)))
    texts = _together(own, _mean(views))
    account = Account(marks)
    if not doubt and not account.allows(max(texts, key=texts.__getitem__)):
        doubt = "stray ink"
    return texts, doubt


def _mean(views: Sequence[Texts]) -> Texts:
    texts = dict.fromkeys(text for view in views for text in view)
    return {text: sum(view.get(text, 0) for view in views) / len(views) for text in texts}


def _together(own: Texts, general: Texts) -> Texts:
    """The product of the two opinions, so a text is likely only if both find it so. The recogniser has no `^`."""
    scores = {
        text: (own.get(text, 0) + FLOOR)
        * (general.get(text.replace("^", ""), 0) + FLOOR)
        * (1 if PLAUSIBLE.fullmatch(text) else ODD)
        for text in own | general
    }
    total = sum(scores.values())
    return {text: score / total for text, score in scores.items()}
