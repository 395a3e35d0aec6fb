"""The answers of a sitting that is under way, box by box.

Each box carries a stamp: when it was edited, in milliseconds. Of two versions of a box the later stands, in whatever order
they arrive, so a request that is repeated, is delayed or comes from an idle tab undoes nothing. A stamp is the browser's
word, and only orders one student's edits: it never says whether they were in time.

A version also says what it has `seen`: for each page that wrote the box, the stamp of its last edit that this version builds
on. One that loses to a version which never saw it is set aside, as a box of its own named FIELD~PAGE, for the student to take
back or discard. `templates/pages/drafts.js` does the same where versions meet in a browser.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

GRACE_SECONDS = 10
"""For the last edits before a deadline to arrive."""
ASIDE = "~"
MOST_ASIDE = 20
"""Versions of one box. Beyond that the oldest go."""


@dataclass(frozen=True)
class Draft:
    """By field, such as q1.alpha.0.2. A box that was cleared keeps its stamp; one with no stamp is older than any edit."""

    texts: Mapping[str, str] = field(default_factory=dict)
    stamps: Mapping[str, int] = field(default_factory=dict)
    seen: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    def merged(self, edits: "Draft") -> "Draft":
        texts, stamps, seen = dict(self.texts), dict(self.stamps), dict(self.seen)

        def take(name: str, source: Draft, its_name: str) -> None:
            if (stamp := source.stamps.get(its_name, 0)) > stamps.get(name, 0):
                texts[name], stamps[name], seen[name] = source.texts[its_name], stamp, source.seen.get(its_name, {})

        for name, stamp in edits.stamps.items():
            take(name, edits, name)
            winner, loser = (edits, self) if stamp > self.stamps.get(name, 0) else (self, edits)
            if ASIDE not in name and (page := winner._overlooks(name, loser, name)):
                take(f"{name}{ASIDE}{page}", loser, name)
        for box in {name.partition(ASIDE)[0] for name in texts.keys() - self.texts.keys() if ASIDE in name}:
            aside = sorted((name for name in stamps if name.startswith(box + ASIDE)), key=stamps.__getitem__)
            for name in aside[:-MOST_ASIDE]:
                del texts[name], stamps[name], seen[name]
        return Draft(texts, stamps, seen)

    def _overlooks(self, name: str, other: "Draft", its_name: str) -> str:
        """The page that wrote the other's version, if that has a text of its own which this box does not build on."""
        text, seen = other.texts.get(its_name, ""), other.seen.get(its_name)
        if not seen or not text.strip() or text == self.texts.get(name):
            return ""
        page = max(seen, key=seen.__getitem__)
        return page if self.seen.get(name, {}).get(page, 0) < seen[page] else ""

    @property
    def answers(self) -> dict[str, str]:
        """The boxes that are not empty."""
        return {name: text for name, text in self.texts.items() if text.strip() and ASIDE not in name}

    @property
    def aside(self) -> set[tuple[str, str]]:
        """The field and the text of each version that is set aside, and is still on offer."""
        fields = {name: name.partition(ASIDE)[0] for name in self.texts if ASIDE in name}
        return {(box, self.texts[name]) for name, box in fields.items() if self._overlooks(box, self, name)}

    @property
    def versions(self) -> dict[str, dict[str, Any]]:
        """Each box as a page knows it, but for its text."""
        return {name: {"stamp": self.stamps.get(name, 0), "seen": self.seen.get(name, {})} for name in self.texts}

    def surprises(self, earlier: "Draft") -> bool:
        """Whether a text has been set aside since. The student must see that before they hand in."""
        return not self.aside <= earlier.aside


def is_past(deadline: float | None, now: float) -> bool:
    """Whether a sitting with this deadline takes no more edits."""
    return deadline is not None and now > deadline + GRACE_SECONDS
