"""The replays of one script. Its readings differ in little, so many a replay would only repeat an earlier one."""

from collections.abc import Collection, Hashable
from typing import Any, TypeVar, cast

from quizgen.core.parts import Place
from quizgen.marking.replay import Replay

R = TypeVar("R", bound=Replay)


class Replays:
    def __init__(self) -> None:
        self._played: dict[Hashable, list[tuple[Any, Replay]]] = {}
        """Each replay beside its givens, which are known by their `id`, and so must be kept."""

    def played(self, replay: R, given: Any = None, until: Collection[Place] = ()) -> R:
        """`replay`, played; or an earlier one that ran just as it would. That one has its own `transcript`."""
        alike = self._played.setdefault((replay.setting, id(given), frozenset(until)), [])
        for _, earlier in alike:
            if earlier.is_repeated_by(replay):
                return cast(R, earlier)
        alike.append((given, replay.play(given, until)))
        return replay
