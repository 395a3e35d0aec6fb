"""Which cells a typed name stands for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import product

from quizgen.answers import spelling
from quizgen.answers.discrete import Choice, Label, Subset
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.itemsets import Itemsets
from quizgen.answers.kind import Kind, RowKind
from quizgen.answers.reader import pasted, quantities, symbols, vocabulary
from quizgen.answers.reader.asked import Asked, Axes, Wording, translations
from quizgen.answers.reader.patterns import Patterns, is_doubly_indexed
from quizgen.answers.reader.sentences import WORDY
from quizgen.answers.reader.symbols import ANY_LETTER, Indices, Symbol
from quizgen.answers.reader.tokens import CHINESE, SEPARATORS, Lexicon, Token, Tokens, has, tokenize, trimmed, written
from quizgen.answers.reader.vocabulary import Role
from quizgen.answers.shapes import LONGEST_RUN, Shape
from quizgen.messages import as_message

LONGEST_NAME = 120
MOST_TERMS = 16
GLOSSED = re.compile(r"([^\W\d_][^()]+?) ?\(([^\W\d_][^()]+)\)\.?")
"""An option that is put in two ways, either of which will do: “underfitting (high bias)”."""
Target = tuple[int | None, ...]
"""A position along each axis, or `None` for all of them: one cell, a row, a column or the whole part."""


class Names:
    """The names and words of one part, whose cells lie along axes of these `sizes`, in a question with `others`."""

    def __init__(self, kind: Kind, sizes: Shape, part: Asked | None = None, others: Iterable[Asked] = ()) -> None:
        self.kind, self.sizes, self.part = kind, sizes, part
        self.item = kind.item if isinstance(kind, RowKind) else kind
        self.is_symmetric = bool(part and part.symmetric)
        self.whole: Target = (None,) * len(sizes)
        self.wording, self.axes = Wording(part), Axes(kind, sizes, part)
        self.patterns = Patterns(self.axes, self.wording, others)
        self._targets = lru_cache(maxsize=256)(lambda text: list(dict.fromkeys(self._resolved(text))))

    @cached_property
    def _own_text(self) -> str:
        initials = [word for word, letter in quantities.INITIALS.items() if letter in self.patterns.cell_letters]
        return " ".join([self.wording.prose, *initials, *(quantity.words for quantity in self.wording.quantities)])

    @cached_property
    def _chinese(self) -> str:
        return " ".join([self._own_text, *(translations(as_message(self.part.prompt)) if self.part else ())])

    @cached_property
    def _words(self) -> frozenset[str]:
        listed = {word for quantity in self.wording.quantities for word in quantity.words.split()}
        return frozenset({*listed, *re.findall(r"[^\W\d_]{3,}", self._own_text)})

    @cached_property
    def lexicon(self) -> Lexicon:
        """The words in which an answer to this part is read."""
        is_words = re.compile(rf"[^\W\d_]{{2}}|[{CHINESE}]|[<>]").search
        # Where a class is called “negative”, that word is no sign in any part.
        kinds = [other.kind for other in self.patterns.others if isinstance(other.kind, Label) and self.item.numeric]
        classes = [spelling.normalise(name) for kind in kinds for name in kind.names.values()]
        headings = {label: "" for label in (*classes, *self.axes.word_labels) if is_words(label)}
        return Lexicon(headings | _phrases(self.item, self), self._words, lambda: self._chinese, self.wording.units)

    @cached_property
    def _name_lexicons(self) -> list[Lexicon]:
        """Inside a name, a word is a heading's label before it is anything else."""
        labels = [{label: label for label in self.axes.word_labels}] if self.axes.word_labels else []
        return [Lexicon(phrases, self._words, lambda: self._chinese) for phrases in [*labels, {}]]

    def tokenize(self, text: str) -> Tokens:
        """The tokens of a normalised answer to this part."""
        return pasted.without_calls(tokenize(pasted.without_furniture(text), self.lexicon))

    def targets(self, name: Sequence[Token]) -> list[Target]:
        """What the typed `name` may stand for, the likeliest first; nothing, if it is no name of this part's."""
        text = written(name[:LONGEST_NAME])
        return self._targets(text) if len(text) < LONGEST_NAME else []

    def block(self, name: Sequence[Token]) -> list[Target]:
        """In a row of w₁₁, w₁₂, w₂₁, w₂₂, the items that w₂ stands for; w₂(3) is those of row 3."""
        typed = symbols.flattened(name)
        if not typed or len(self.sizes) != 2 or len(typed.atoms) not in (2, 3) or typed.atoms[1].is_argument:
            return []
        numbers = [*(atom.text for atom in typed.atoms[2:]), *typed.stages]
        rows = [self.axes.positions[0].get(number) for number in numbers]
        if typed.powers or None in rows or len(rows) > 1:
            return []
        cells = filter(is_doubly_indexed, self.patterns.cells)
        items = [cell for cell in cells if (cell.head, cell.atoms[1].text[0]) == (typed.head, typed.atoms[1].text)]
        return [(rows[0] if rows else None, cell.indices[0][1]) for cell in items if cell.indices[0][0]]

    @cached_property
    def spelt_out(self) -> dict[str, list[Target]]:
        """What each of the part's `spellings` stands for. Cells that share one are in their order."""
        found: dict[str, list[Target]] = {}
        for index, names in sorted(self.part.spellings.items()) if self.part else ():
            for name in {_without_typography(spelling.normalise(name)) for name in names}:
                found.setdefault(name, []).append(index or self.whole)
        return found

    def _resolved(self, text: str) -> Iterator[Target]:
        if self.spelt_out and (spelt := self.spelt_out.get(_without_typography(text))):
            yield from spelt
            return
        words = re.sub(r"(?<=\w)[-_](?=\w)", " ", text)
        is_quoted = " " in words.strip() and self.wording.prose.replace("-", " ").startswith(words.lower() + ":")
        if self.part and (is_quoted or (words.lower() if len(words) > 1 else words) == self.wording.name):
            yield self.whole
        for lexicon in self._name_lexicons:
            try:
                terms = _terms(trimmed(tokenize(text, lexicon)))
            except UnreadableError:
                return
            if not 0 < len(terms) <= MOST_TERMS or (len(terms) > 1 and terms[-1][0].role is Role.MODIFIER):
                return
            found: list[Indices] = [()]
            for before, term in zip([(), *terms], terms, strict=False):
                meanings = list(dict.fromkeys(self._meanings(term, before, is_alone=len(terms) == 1))) if found else []
                found = list(
                    dict.fromkeys(filter(_is_one_place, (_merged(*pair) for pair in product(found, meanings))))
                )
            for indices in found:
                yield tuple(dict(indices).get(axis) for axis in range(len(self.sizes)))

    def _meanings(self, term: Tokens, before: Tokens, *, is_alone: bool) -> Iterator[Indices]:
        """What one word or symbol of a name says about its cell."""
        first = term[0]
        if has(before[:1], Role.LETTERS, Role.UNKNOWN) and first.role is Role.LETTERS and not _may_precede(before):
            return
        if first.role is Role.ORDINAL:
            yield from self._counted(term[-1], first)
        elif first.role is Role.COUNTER and term[-1].role in (Role.NUMBER, Role.PHRASE) and len(term) <= 3:
            yield from self._counted(first, term[-1])
        elif len(term) == 1 and (first.role is Role.PHRASE or (first.role is Role.NUMBER and is_alone)):
            yield from self._counted(first, first)
        elif has(term, Role.RELATION) and first.role is Role.LETTERS:
            yield from self._index_meanings(term)
        elif typed := symbols.flattened([self._with_events(token) for token in term]):
            yield from self._symbol_meanings(typed, first)
            if (
                before
                and typed.letters
                and any(typed.letters == each.letters for each in self.patterns.prompt_symbols[1])
            ):
                yield ()
        is_own = first.role not in (Role.NEGATION, Role.LETTERS) and self.lexicon.is_own(first.source)
        if len(term) == 1 and (first.role in WORDY or is_own):
            yield ()

    def _with_events(self, token: Token) -> Token:
        """In P(positive) and P(+), the argument is a word of the prompt, and no sign."""
        words = {"+": "positive", "-": "negative"}
        inner = [
            each._replace(role=Role.TOPIC)
            if each.role in (Role.SIGN, Role.MODIFIER) and self.lexicon.is_own(words.get(each.source, each.source))
            else each
            for each in token.inner
        ]
        return token._replace(inner=tuple(inner)) if self.patterns.is_probability else token

    def _index_meanings(self, term: Tokens) -> Iterator[Indices]:
        """The place that `t=3` stands for."""
        typed = symbols.flattened(term)
        if typed and term[1].role is Role.RELATION and not self.patterns.is_own_letter(typed.head):
            for wanted in [*self.patterns.headings, *self.patterns.cells] if self.part else self.patterns.own:
                yield from filter(None, symbols.fits(typed, wanted, self.axes.positions))
            if len(self.sizes) == 1 and typed.head in symbols.INDEX_LETTERS and len(term) == 3:
                yield from filter(None, self._counted(term[-1], term[-1]))

    def _counted(self, noun: Token, number: Token) -> Iterator[Indices]:
        """The place that “class 2”, “second row” or a bare label stands for."""
        for axis in self._axes_counted_by(noun):
            if number.role is Role.ORDINAL and not (noun.role is Role.COUNTER and self.axes.positions[axis].get("1")):
                is_there = 0 < int(number.text) <= (self.sizes[axis] or LONGEST_RUN)
                yield from [((axis, int(number.text) - 1),)] if is_there else ()
            elif number.text.lower() in self.axes.positions[axis]:
                yield ((axis, self.axes.positions[axis][number.text.lower()]),)
        if noun.role is not Role.NUMBER and number.role is not Role.PHRASE and self.wording.is_spare(number.text):
            yield ()

    def _axes_counted_by(self, noun: Token) -> list[int]:
        axes = list(range(len(self.sizes)))
        if noun.role is Role.PHRASE or len(axes) < 2:
            return axes
        by_letter = dict(zip(self.axes.variables[::-1], axes[::-1], strict=True)) | {"^": 0, "$": axes[-1]}
        letters = vocabulary.COUNTERS.get(noun.text, "^")
        return [by_letter[letter] for letter in letters if letter in by_letter][:1]

    def _symbol_meanings(self, typed: Symbol, first: Token) -> Iterator[Indices]:
        patterns = self.patterns.every
        if first.source == "xi" and self.patterns.symbol.head == "ξ":
            typed = replace(typed, atoms=typed.atoms[1:]).headed("ξ")
        if first.role in (Role.TOPIC, Role.COUNTER):
            initial = quantities.INITIALS.get(first.text, "")
            cells = [cell for cell in self.patterns.cells if initial and symbols.is_same_letter(initial, cell.head)]
            typed = typed.headed(ANY_LETTER)
            typed = (
                replace(typed, powers=())
                if typed.powers == ("2",) and (initial == "b" or self.wording.says("squared"))
                else typed
            )
            patterns = [replace(each.headed(ANY_LETTER), powers=()) for each in cells or self.patterns.own]
        elif self.patterns.is_anothers(typed) or (
            first.role is not Role.LETTERS and self.patterns.symbol.head == ANY_LETTER
        ):
            return
        if "T" in typed.marks - self.patterns.symbol.marks and self._is_matrix:
            return
        for wanted in patterns:
            if wanted.head != ANY_LETTER or self._may_be_any(typed, first):
                # Neither a heading's letter alone nor a product is the name of the whole part.
                is_heading = wanted in self.patterns.headings and wanted not in self.patterns.own
                needs_index = is_heading or "×" in typed.marks
                yield from (
                    each for each in symbols.fits(typed, wanted, self.axes.positions) if each or not needs_index
                )
        if shorter := self._without_spare_number(typed) or self._without_qualifier(typed, first):
            yield from self._symbol_meanings(shorter, first._replace(source=""))
        if self.sizes == (2,) and typed.letters in ((self.patterns.symbol.head, "i"), (self.patterns.symbol.head, "j")):
            yield ((0, "ij".index(typed.letters[1])),)

    def _without_spare_number(self, typed: Symbol) -> Symbol | None:
        if len(typed.stages) == 1 and (
            self.wording.is_spare(typed.stages[0]) or self.wording.says(r"\bnew\b|estimated")
        ):
            return replace(typed, stages=())
        places = [
            n for n, atom in enumerate(typed.atoms) if atom.role is Role.NUMBER and self.wording.is_spare(atom.text)
        ]
        if self.part and sum(atom.role is Role.NUMBER for atom in typed.atoms) > 1:
            places = [n for n in places if typed.atoms[n].is_argument and len(self.sizes) > 1]
        if not places or not places[0] or "×" in typed.marks:
            return None
        return replace(typed, atoms=typed.atoms[: places[0]] + typed.atoms[places[0] + 1 :])

    def _without_qualifier(self, typed: Symbol, first: Token) -> Symbol | None:
        """J_F or Nw as J or N, where the question has only one such quantity. But wx is a product."""
        is_product = len(first.text) > 1 and not (first.text[0].isupper() and first.text[1:].islower())
        if (
            len(typed.atoms) < 2
            or is_product
            or self.patterns.symbol.has_subscript
            or self.patterns.symbol.head == ANY_LETTER
        ):
            return None
        letter = typed.atoms[1]
        is_index = len(self.sizes) == 1 and self.axes.is_index(letter.text)
        is_qualifier = (
            letter.role is Role.LETTERS
            and (not letter.is_argument or is_index)
            and letter.text.isascii()
            and letter.text != self.patterns.symbol.head
        )
        shorter = replace(typed, atoms=(typed.atoms[0], *typed.atoms[2:]))
        return shorter if is_qualifier and not shorter.has_subscript else None

    @property
    def _is_matrix(self) -> bool:
        """Whether transposing the part would move its cells."""
        return self.part is not None and len(self.part.axes) == 2 and not self.is_symmetric

    def _may_be_any(self, typed: Symbol, first: Token) -> bool:
        """Whether a letter that the question does not use may name this part: not if it is an option or a label."""
        member = self.item.member if isinstance(self.item, Subset) else self.item
        is_option = isinstance(member, Choice) and typed.head.upper() in member.options
        is_option = is_option or (isinstance(member, Label) and typed.head in member.names.values())
        is_letter = first.role is Role.LETTERS and len(first.text.rstrip("ij") or "i") == 1
        return not is_option and (typed.head == ANY_LETTER or is_letter)


def _without_typography(name: str) -> str:
    """A name in one form, whatever its case, spaces, braces, arrows and multiplication signs."""
    squeezed = re.sub(r"[\s_{}*]", "", name.lower())
    return re.sub(r"sqrt\((\w+)\)", r"sqrt\1", re.sub("[-=]+>|[⟶⇒⟹]", "→", squeezed))


def _terms(tokens: Tokens) -> list[Tokens]:
    """The words and symbols of a name, each with its indices and arguments."""
    terms: list[list[Token]] = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        if terms and token.is_sign("-") and not token.spaced and after and after.role in WORDY and not after.spaced:
            continue  # A hyphen, as in F1-score.
        if terms and _continues(terms[-1], token):
            terms[-1].append(token)
        elif token.role not in SEPARATORS and not (token.is_sign("_") and terms and terms[-1][-1].role in WORDY):
            terms.append([token])
    return [part for term in terms for part in _unbracketed(tuple(term))]


def _continues(term: Sequence[Token], token: Token) -> bool:
    last = term[-1]
    if token.role in SEPARATORS:
        return False
    if last.role is Role.ORDINAL:
        return token.role is Role.COUNTER
    if token.role in (Role.NUMBER, Role.PHRASE) and len(term) == 1:
        return last.role in (Role.LETTERS, Role.TOPIC, Role.COUNTER)
    if last.role in WORDY and len(term) == 1:
        is_index = token.role in (Role.GROUP, Role.RELATION) and last.role in (Role.TOPIC, Role.COUNTER)
        is_index = is_index or (last.role is Role.TOPIC and token.is_sign("^"))
        return is_index and (not token.spaced or token.role is Role.RELATION)
    if token.role in WORDY or token.role is Role.ORDINAL:
        return last.is_sign("_", "^") and token.source.lower() in quantities.DECORATIONS
    is_argument = token.role is Role.GROUP and last.role is Role.LETTERS and not _is_remark(token)
    is_operation = token.is_sign("+", "-", "/") or last.is_sign("+", "-", "/") or written(term[-2:]) == "^T"
    return not token.spaced or is_argument or is_operation or Role.RELATION in (last.role, token.role)


def _may_precede(symbol: Tokens) -> bool:
    """Whether another symbol may follow this one in a name, as in `t=1 α`, `X^T y` and `P(y) P(x|y)`."""
    return has(symbol, Role.RELATION) or symbol[-1].role is Role.GROUP or symbol[-1].text == "T"


def _is_remark(token: Token) -> bool:
    return token.role is Role.GROUP and any(inner.role in WORDY for inner in token.inner[:1])


def _unbracketed(term: Tokens) -> list[Tokens]:
    """A term that is all in brackets, as in “the bias (b)”, is the terms inside."""
    return _terms(term[0].inner) or [term] if len(term) == 1 and term[0].role is Role.GROUP else [term]


def merged(first: Target, second: Target) -> Target | None:
    """The cells that both stand for; `None` if there are none."""
    pairs = list(zip(first, second, strict=True))
    is_possible = all(a == b or None in (a, b) for a, b in pairs)
    return tuple(b if a is None else a for a, b in pairs) if is_possible else None


def _merged(first: Indices, second: Indices) -> Indices:
    return tuple(sorted({*first, *second}))


def _is_one_place(indices: Indices) -> bool:
    return len(dict(indices)) == len(indices)


def _phrases(kind: Kind, names: Names) -> dict[str, str]:
    """The words for each label or option of `kind`, with its number or letter."""
    if isinstance(kind, Subset):
        return _phrases(kind.member, names)
    if isinstance(kind, Itemsets):
        return {spelling.normalise(name): str(place) for place, name in enumerate(kind.names, 1)}
    if isinstance(kind, Label):
        has_unlabelled = 0 in kind.labels and names.wording.says("noise|undecided")
        unlabelled = dict.fromkeys(vocabulary.UNLABELLED if has_unlabelled else (), "0")
        return unlabelled | {spelling.normalise(name): str(label) for label, name in kind.names.items()}
    if not isinstance(kind, Choice):
        return {}
    phrases: dict[str, str] = {}
    for letter, option in kind.options.items():
        same = {"yes": vocabulary.YES, "true": vocabulary.YES, "no": vocabulary.NO, "false": vocabulary.NO}
        phrases |= dict.fromkeys(same.get(option.text.lower().rstrip("."), ()), letter)
    halves = [
        (half.strip(), letter)
        for letter, option in kind.options.items()
        for text in translations(option)
        if (glossed := GLOSSED.fullmatch(spelling.normalise(text)))
        for half in glossed.groups()
    ]
    phrases |= {half: letter for half, letter in halves if {each for same, each in halves if same == half} == {letter}}
    for letter, option in kind.options.items():
        phrases |= {spelling.normalise(text).rstrip("."): letter for text in translations(option)}
    return {phrase: letter for phrase, letter in phrases.items() if phrase.upper() not in kind.options}
