"""The desk's queues: what is left in each, and handing a marker the next tasks that nobody else has."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from quizgen.grading.tasks import Queue, Task
from quizgen.web.desk.board import Row
from quizgen.web.desk.site import address, desk, marker

Offer = tuple[Task, Row]


@dataclass(frozen=True)
class Heading:
    """`screen` is the page that shows the queue."""

    title: str
    screen: str
    about: str


QUEUES: dict[Queue, Heading] = {
    "pages": Heading("Stray pages", "stray", "Scanned pages whose code could not be read"),
    "ids": Heading("Student IDs", "tiles", "Whose the papers are that were printed with no name"),
    "scripts": Heading("Scripts in doubt", "script", "Rival scripts, and scripts that may be of another paper"),
    "doubts": Heading(
        "Doubts", "tiles", "The reader is not sure of these; those that may be right after all come first"
    ),
    "corrections": Heading("Corrections", "tiles", "Overwritten, struck through, or with writing beside them"),
    "wrong": Heading("Wrong values", "tiles", "Clearly read, and they lose marks"),
    "blanks": Heading("Blanks", "tiles", "Boxes that seem to be empty"),
    "choices": Heading("Choices", "tiles", "Bubbles that lose marks, or are not clear"),
    "formulas": Heading("Formulas", "tiles", "Formulas and words, each beside its key"),
    "unreadable": Heading(
        "Unreadable answers", "tiles", "Text that quizgen cannot read; alike ones are settled at once"
    ),
    "written": Heading("Written parts", "written", "To be marked by their rubric, with names hidden"),
    "loose": Heading("Loose ends", "script", "Scripts in which something else waits"),
    "absent": Heading("Nothing handed in", "absent", "Students of whom no script has come in"),
    "appeals": Heading("Appeals", "script", "What students have written against a mark"),
}


def screen_of(queue: Queue, **query: object) -> str:
    return address(QUEUES[queue].screen, queue=queue, **query)


def open_tasks(*queues: Queue) -> Iterator[Offer]:
    board = desk().board
    return ((task, row) for task, row in board.tasks(*queues) if board.is_open(task, row))


def next_queue() -> Queue | None:
    """The first in which this marker can be given something that they have not left for later."""
    name, claims = marker().name, desk().markers.claims()
    passed = desk().passed[name]
    free = {task.queue for task, _ in open_tasks() if claims.get(task.key, name) == name and task.key not in passed}
    return next((queue for queue in QUEUES if queue in free), None)


def hand_out(
    offers: Iterable[Offer], most: int, likeness: Callable[[Task], str] = lambda task: task.key, *, again: bool = False
) -> list[list[Offer]]:
    """Claim for this marker the first groups of alike tasks that no other has. Those that are theirs already come first.

    What they have left for later is offered only when they ask for it `again`.
    """
    name, listed = marker().name, list(offers)
    passed = desk().passed[name]
    if again:
        passed.difference_update(task.key for task, _ in listed)

    def choose(claims: dict[str, str]) -> tuple[list[list[Offer]], Sequence[str]]:
        free = [offer for offer in listed if claims.get(offer[0].key, name) == name and offer[0].key not in passed]
        free.sort(key=lambda offer: (offer[0].key not in claims, offer[0].order, offer[0].key))
        groups: dict[str, list[Offer]] = {}
        for task, row in free:
            groups.setdefault(likeness(task), []).append((task, row))
        chosen = list(islice(groups.values(), most))
        return chosen, [task.key for group in chosen for task, _ in group]

    return desk().markers.hand_out(name, choose)
