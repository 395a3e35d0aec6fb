"""The answers of a sitting that is under way, box by box.

Each box carries a stamp: when it was edited, in milliseconds. Of two versions of a box the later stands, in whatever order
they arrive, so a request that is repeated, is delayed or comes from an idle tab undoes nothing. A stamp is the browser's
word, and only orders one student's edits: it never says whether they were in time.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

GRACE_SECONDS = 10
"""For the last edits before a deadline to arrive."""


@dataclass(frozen=True)
class Draft:
    """By field, such as q1.alpha.0.2. A box that was cleared keeps its stamp; one with no stamp is older than any edit."""

    texts: Mapping[str, str] = field(default_factory=dict)
    stamps: Mapping[str, int] = field(default_factory=dict)

    def merged(self, edits: "Draft") -> "Draft":
        later = {name: stamp for name, stamp in edits.stamps.items() if stamp > self.stamps.get(name, 0)}
        return Draft({**self.texts, **{name: edits.texts[name] for name in later}}, {**self.stamps, **later})

    @property
    def answers(self) -> dict[str, str]:
        """The boxes that are not empty."""
        return {name: text for name, text in self.texts.items() if text.strip()}


def is_past(deadline: float | None, now: float) -> bool:
    """Whether a sitting with this deadline takes no more edits."""
    return deadline is not None and now > deadline + GRACE_SECONDS
