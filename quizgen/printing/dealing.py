"""Give new students and spares their variants: numbers of their own, or those of a form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from quizgen.exams import forms, roster
from quizgen.exams.codes import new_code
from quizgen.exams.exam import Exam, Variant
from quizgen.exams.roster import Student
from quizgen.papers.variants import Dealer, deal
from quizgen.printing.papers import Printing


@dataclass(frozen=True)
class Order:
    """What to make: a paper for each student, and `spares` unnamed ones; all of them from so many `forms`, if any."""

    students: Sequence[Student]
    spares: int
    printing: Printing
    forms: int = 0


def with_more_variants(exam: Exam, order: Order) -> Exam:
    """The exam, with a paper for each of the order's students who has none, and for its spares."""
    late = [student for student in order.students if not exam.assigned(student.id)]
    students = [*roster.in_print_order(late), *[Student()] * order.spares]
    everyone, first = [*(variant.student for variant in exam.variants), *students], len(exam.variants)
    dealt = _forms(exam, order, everyone)
    # A draw is known by its form, or else by the position of the one paper that has it.
    draws = [form or position for position, form in enumerate(dealt)]
    numbers = {draw: variant.questions for draw, variant in zip(draws, exam.variants, strict=False)}
    near: dict[str | int, set[str | int]] = {draw: set() for draw in draws}
    for draw, neighbours in zip(draws, roster.neighbours(everyone, order.students), strict=True):
        near[draw] |= {draws[other] for other in neighbours} - {draw}
    place, new = {draw: n for n, draw in enumerate(near)}, [draw for draw in near if draw not in numbers]
    dealer, around = Dealer(exam.paper, exam.seed, alike=True), [{place[other] for other in near[draw]} for draw in new]
    numbers |= zip(new, deal(dealer, list(numbers.values()), around, order.printing.workers), strict=True)
    variants, taken = list(exam.variants), set(exam.by_code)
    for student, draw, form in zip(students, draws[first:], dealt[first:], strict=True):
        variants.append(Variant(new_code(exam.seed, len(variants), taken), student, numbers[draw], form))
        taken.add(variants[-1].code)
    return replace(exam, variants=variants, batches=[*exam.batches, len(variants)], prints=exam.prints + 1)


def _forms(exam: Exam, order: Order, everyone: Sequence[Student]) -> list[str]:
    """Each paper's form, or nothing for one with numbers of its own."""
    new = everyone[len(exam.variants) :]
    earlier, asked = [variant.form for variant in exam.variants], [student.form for student in new]
    if order.forms and order.forms != len(exam.forms):
        names = forms.form_names(order.forms, new)
    elif exam.forms:
        names = list(exam.forms)
    else:
        return [*earlier, *asked]
    own = [form or "of their own" for form in earlier]
    return [*earlier, *forms.dealt_forms(everyone, [*own, *asked], names)[len(earlier) :]]
