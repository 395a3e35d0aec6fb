"""The code that is printed on a practice sheet, from which the same sheet and its solutions can be made again.

In 482913/M7QK-A3F-9XB the seed comes first. M is the level, 7QK is a digest of the questions, and each further group is a
digest of a name that was asked for. Nothing is stored. Thanks to the first digest, a mistyped code, or a release that draws
other numbers, gets a refusal and not the solutions of another sheet.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice, product
from pathlib import Path
from typing import Any

from quizgen.errors import InputError
from quizgen.messages import Message
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.paper import Paper
from quizgen.papers.practice import practice_seed
from quizgen.papers.question import Question, without_hints
from quizgen.papers.selection import select_paper, selectable
from quizgen.papers.variants import Dealer

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's base 32, which leaves out the letters that look like digits."""
LOOK_ALIKES = str.maketrans("OIL", "011", " -‐‑‒–—−")
GROUP = 3
LEVEL_LETTERS = {"": "A", "easy": "E", "medium": "M", "hard": "H"}
MOST_READINGS = 8
"""Two names may share a digest; the digest of the questions tells which was meant."""
CODE = re.compile(rf"([AEMH])([{ALPHABET}]{{{GROUP}}})((?:[{ALPHABET}]{{{GROUP}}}){{0,100}})")


@dataclass(frozen=True)
class Order:
    """What was asked for, as `quizgen sheet` takes it."""

    names: tuple[str, ...]
    level: str
    seed: str

    def draw(self, catalogue: Catalogue) -> "DrawnSheet":
        paper = select_paper(self.names, catalogue, self.seed, self.level)
        seed = practice_seed(paper, self.seed)
        return DrawnSheet(replace(self, seed=seed), paper, Dealer(paper, seed).variant())


@dataclass(frozen=True)
class DrawnSheet:
    order: Order
    paper: Paper
    questions: Sequence[Question]

    @property
    def digest(self) -> str:
        return self._digest_of(without_hints)

    def has_digest(self, digest: str) -> bool:
        """Releases up to 0.5.0 printed a digest that covers the hints too."""
        return digest in (self.digest, self._digest_of(lambda exercise, given: given))

    def _digest_of(self, covered: Callable[[str, Any], Any]) -> str:
        stored = [question.stored() for question in self.questions]
        rows = [[each["exercise"], covered(each["exercise"], each["given"]), each["options"]] for each in stored]
        return _digest(json.dumps(rows, sort_keys=True))

    @property
    def code(self) -> str:
        """Empty if a paper file was named, which only its owner has."""
        order = self.order
        if not set(order.names) <= set(selectable(self.paper.catalogue)) or order.level not in LEVEL_LETTERS:
            return ""
        return f"{order.seed}/" + "-".join([LEVEL_LETTERS[order.level] + self.digest, *map(_digest, order.names)])


def _digest(text: str) -> str:
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in sha256(text.encode()).digest()[:GROUP])


def is_code(text: str) -> bool:
    """Whether a name on the command line is a code: as printed, or in lower case after a seed that is a number."""
    spelt = text.upper() if text.partition("/")[0].isdigit() else text
    return bool(re.fullmatch(r"[^/]+/[AEMH][0-9A-Z]{3}(?:-?[0-9A-Z]{3})*", spelt)) and not Path(text).is_file()


def find(code: str, catalogue: Catalogue, draw: Callable[[Order, Catalogue], DrawnSheet] = Order.draw) -> DrawnSheet:
    """The sheet of a code, typed in any case and with any spacing."""
    seed, _, rest = unicodedata.normalize("NFKC", code).rpartition("/")
    found = CODE.fullmatch(rest.strip().upper().translate(LOOK_ALIKES))
    if not seed.strip() or not found:
        raise InputError(Message("A sheet code looks like 482913/M7QK-A3F. It is under the sheet's title."))
    level = next(level for level, letter in LEVEL_LETTERS.items() if letter == found[1])
    named: dict[str, list[str]] = {}
    for name in selectable(catalogue):
        named.setdefault(_digest(name), []).append(name)
    groups = [named.get(group, []) for group in re.findall("." * GROUP, found[3])]
    for names in islice(product(*groups), MOST_READINGS):
        try:
            sheet = draw(Order(names, level, seed.strip()), catalogue)
        except InputError:
            continue
        if sheet.has_digest(found[2]):
            return sheet
    raise InputError(
        Message(
            "No sheet has this code. Check each character. If they are right, the sheet came from another release of quizgen, or from another bank."
        )
    )
