"""Read a label or an option, and cut a list of them."""

import re
from collections.abc import Iterator, Sequence

from quizgen.answers import grammar
from quizgen.answers.discrete import TRUE_OR_FALSE, Choice, Label
from quizgen.answers.entry import Entry
from quizgen.answers.grammar import UnreadableError
from quizgen.answers.kind import Kind
from quizgen.answers.reader.names import Names
from quizgen.answers.reader.tokens import (
    COMMA,
    Lexicon,
    Token,
    Tokens,
    has,
    is_group,
    refuse_strays,
    spelt,
    tokenize,
    unwrapped,
    written,
)
from quizgen.answers.reader.vocabulary import Role
from quizgen.answers.shapes import LONGEST_RUN
from quizgen.messages import Message

NUMBERED = re.compile(r"(?:([^\W\d_]|sv|SV)(?![-+]) ?_?|#)?[({]?([-+]? ?[0-9]{1,6})(?:\.0*)?[)}]?")
"""A label's number, perhaps after a letter: 2, ω_2, S(2), #2."""
VERDICT_LETTERS = {"Y": "T", "N": "F", "X": "F"}
"""Yes, no and a cross, for true or false. They count only as a whole answer, since they may also be names."""


def read_label(kind: Label, tokens: Tokens, names: Names, *, may_repeat: bool = True) -> Entry:
    """If it `may_repeat`, the label may be given once more in brackets, as in “spam (ω1)”."""
    refuse_strays(tokens)
    inner = unwrapped(tokens)
    text = spelt(inner)
    named = names.lexicon.meaning(written(inner).replace("_", "")) if kind.names else None
    if named or (len(inner) == 1 and inner[0].role is Role.PHRASE and text):
        return Entry(int(named or text), written(tokens))
    if text in ("+", "-") and is_signed(kind):
        return Entry(int(text + "1"), written(tokens))
    match = NUMBERED.fullmatch(written(inner) if has(inner, Role.PHRASE) else text)
    if may_repeat and not match and len(inner) > 1 and inner[-1].text == "(" and inner[-1].inner:
        first, second = (read_label(kind, each, names, may_repeat=False) for each in (inner[:-1], inner[-1].inner))
        if first.value != second.value:
            raise grammar.two_answers(first.text, second.text)
        return Entry(first.value, written(tokens))
    if not match or _has_other_numbers(kind) or _is_in_other_terms(kind, match[2], inner, names):
        raise _not_one_of(tokens, [kind.plain(label) for label in kind.labels])
    return Entry(int(match[2].replace(" ", "")), written(tokens))


def _is_in_other_terms(kind: Label, number: str, tokens: Tokens, names: Names) -> bool:
    """Whether the student numbers the labels in their own way: ±1 for 1 and 2, or “the first” of 0 and 1."""
    is_first_zero = 0 in kind.labels and names.lexicon.meaning("noise") is None
    is_signed_name = bool(kind.names) and number[0] in "+-" and min(kind.labels) >= 0
    return is_signed_name or (is_first_zero and has(tokens, Role.ORDINAL))


def is_signed(kind: Kind) -> bool:
    """Whether the labels are 1 and −1, so that a sign alone is a label."""
    return isinstance(kind, Label) and sorted(kind.labels) == [-1, 1]


def _has_other_numbers(kind: Label) -> bool:
    """Whether the names hold numbers that are not their labels: of S0 and S1, `1` may be either."""
    numbers = {label: re.findall("[0-9]+", name) for label, name in kind.names.items()}
    return any(found and found != [str(label)] for label, found in numbers.items())


def _not_one_of(tokens: Tokens, choices: Sequence[str]) -> UnreadableError:
    text = grammar.excerpt(written(tokens))
    return UnreadableError(Message("“%(text)s” is not one of %(choices)s.", text=text, choices=", ".join(choices)))


def read_choice(kind: Choice, tokens: Tokens, names: Names) -> Entry:
    refuse_strays(tokens)
    inner = unwrapped(tokens)
    letter = _option(kind, inner[:-1] if inner and inner[-1].is_sign(")") else inner)
    if letter is None and kind.options == TRUE_OR_FALSE.options:
        letter = VERDICT_LETTERS.get(written(inner).upper())
    if letter is None:
        raise _not_one_of(tokens, list(kind.options))
    return Entry(letter, written(tokens))


def _option(kind: Choice, tokens: Tokens) -> str | None:
    """The option that is meant by its letter or by its wording."""
    inner = unwrapped(tokens)
    if len(inner) == 1 and inner[0].role is Role.PHRASE and inner[0].text:
        return inner[0].text
    text = written(inner).upper()
    return next((letter for letter in kind.options if letter.upper() == text), None)


def options_once(kind: Choice, tokens: Tokens, *, is_list: bool) -> Iterator[Token]:
    """`B. green` and `B (green)` as `B`. In a list, a mere comma or space parts two options."""
    position = 0
    while position < len(tokens):
        token = tokens[position]
        yield token
        position += 1
        gap = written(tokens[position : position + 1])
        start = position + (gap in (".", ")", ":", "-", ","))
        after = tokens[start : start + 1]
        letter = None if token.role is Role.PHRASE else _option(kind, (token,))
        wording = _option(kind, after) if has(unwrapped(after), Role.PHRASE) else None
        is_tied = is_group(after) or (start > position and gap != ",")
        if letter and wording == letter and (is_tied or not is_list):
            position = start + 1
        elif letter and wording and is_tied:
            raise grammar.two_answers(letter, written(after))


def separated(kind: Kind, tokens: Tokens, count: int | None, lexicon: Lexicon) -> Tokens:
    """A list of `count` labels or options, with the separators that only such a list has made commas."""
    if not isinstance(kind, Label | Choice):
        return tokens
    if isinstance(kind, Choice) and re.fullmatch(r"(?:sqrt|\*)+", written(tokens)):  # Ticks and crosses.
        return tokenize(", ".join(re.findall(r"sqrt|\*", written(tokens))), lexicon)
    if len(tokens) == 1 and count == len(tokens[0].source) <= LONGEST_RUN and tokens[0].role is not Role.PHRASE:
        run = tokens[0].source
        is_digits = isinstance(kind, Label) and max(kind.labels) < 10 and run.isdecimal()
        if is_digits or (isinstance(kind, Choice) and set(run.upper()) <= {*kind.options, *"TF"}):
            return tokenize(", ".join(run), lexicon)
    kept: list[Token] = []
    for before, token in zip((None, *tokens), tokens, strict=False):
        follows_label = before is not None and before.role in (Role.NUMBER, Role.PHRASE)
        is_dash = token.is_sign("-") and follows_label and isinstance(kind, Label) and min(kind.labels) >= 0
        is_tight = (not token.spaced and is_dash) or (is_dash and len(tokens) == 2 * (count or 0) - 1)
        if token.role in (Role.ARROW, Role.THEN) or (token.source == ">" and tokens[0].source != "<") or is_tight:
            kept.append(COMMA)
        elif follows_label and not token.spaced and token.role in (Role.LETTERS, Role.PHRASE):
            kept += [COMMA, token]
        elif token.role is Role.GROUP:
            kept.append(token._replace(inner=separated(kind, token.inner, count, lexicon)))
        else:
            is_index = before is not None and before.role is Role.LETTERS and token.role is Role.NUMBER
            kept.append(token._replace(spaced=False) if is_index and isinstance(kind, Label) else token)
    return tuple(kept)


def counted_from_zero() -> UnreadableError:
    return UnreadableError(Message("Use the question's own numbers, and not a program's."))
