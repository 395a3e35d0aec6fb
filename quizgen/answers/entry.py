"""What was read in one step of an answer."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Entry:
    """One step as a student typed it.

    `digits` counts the significant digits of a plain decimal; `rivals` are other values that the text may mean.
    `decimals` counts the places after the point of a decimal with no power of ten. A row has its `items` as typed.
    Where `text` is all that a box holds, `value_text` is the piece of it that gave the value.
    """

    value: Any
    text: str
    digits: int | None = None
    rivals: tuple[Any, ...] = ()
    decimals: int | None = None
    items: tuple["Entry", ...] = ()
    value_text: str = ""

    @property
    def quotation(self) -> str:
        """The value as it was typed, without the names, working and words around it."""
        return ", ".join(item.quotation for item in self.items) or self.value_text or self.text
