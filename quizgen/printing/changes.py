"""How a paper and a roster, as they are now, differ from those that an exam was printed from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from quizgen.answers.discrete import Choice
from quizgen.errors import InputError
from quizgen.exams.exam import Exam, fingerprint, still_holds
from quizgen.exams.own_folders import changed_files
from quizgen.exams.roster import Student
from quizgen.exams.stored_paper import stored_framing, stored_heading
from quizgen.papers.bank import BANK, Source
from quizgen.papers.paper import Paper
from quizgen.papers.question import Question, Stored

ARRANGEMENTS = {"extra_time": "extra time", "type_size": "large print"}
DRAWS_COMPARED = 10
DISPUTED = "gives another key than the frozen one; if the new key is right, first run `quizgen grade` on instructor/key.csv with --corrected-key"
FIRST_BANK = """
    adaboost backprop bayes-net bayes-risk bias-variance cnn-shapes coin-em concept dbscan discriminant-count
    factor-analysis feature-embedding fisher-lda fit-diagnosis gaussian-boundary generalized-linear gmm-em
    hierarchical hmm-backward hmm-forward hmm-posterior hmm-viterbi information-gain isomap kernel-pca kmeans
    laplacian-eigenmap lda-multiclass lle mds minimum-distance multiclass-regions naive-bayes pca-two-class pca
    perceptron-multiclass perceptron polynomial-count potential-function ridge-map smo-step subset-selection svm-hard
    svm-kernel svm-soft written
"""
"""The bank's files in the releases whose exams (formats 1 and 2) do not list the problems that they draw on."""


def without_later_problems(exam: Exam, paper: Paper) -> Paper:
    """The paper, drawing on none of the problems that quizgen's own bank has gained since the exam was built."""
    slots = list(paper.slots)
    for n, slot in enumerate(paper.slots):
        known = {source.id for then in exam.paper.slots[n : n + 1] for source in then.sources}
        kept = tuple(source for source in slot.sources if not _is_later(source, known))
        slots[n] = replace(slot, sources=kept or slot.sources)
    return replace(paper, slots=tuple(slots))


def _is_later(source: Source, known: Collection[str]) -> bool:
    if not source.place or not (file := Path(source.place[0])).is_relative_to(BANK):
        return False
    return source.id not in known if known else file.stem not in FIRST_BANK.split()


def with_printed_points(exam: Exam, paper: Paper) -> Paper:
    """The exam's own paper file, with the points and weights that a reprint has since taken from marking.toml."""
    pairs = zip(paper.slots, exam.paper.slots, strict=False)
    slots = tuple(replace(slot, points=printed.points, weights=printed.weights) for slot, printed in pairs)
    return replace(paper, slots=slots or paper.slots)


def require_same_questions(exam: Exam, paper: Paper, folder: Path) -> None:
    """In releases up to 0.5.0, a fingerprint covered the hints of true-or-false questions."""
    if exam.fingerprint not in (fingerprint(paper), fingerprint(paper, hinted="true-false")):
        cause = (
            "this exam was built from other questions, numbers or points; use the paper as it was then, "
            "change points and keys in marking.toml, or build a new exam"
        )
        raise InputError(cause, str(folder))


def require_only_reworded(earlier: Exam, exam: Exam) -> None:
    """An instructor's exercise may have new words, but the frozen numbers, letters and keys must mean what they did."""
    compared = set()
    for variant in exam.distinct:
        pairs = zip(earlier.questions(variant), exam.questions(variant), variant.questions, strict=True)
        for n, (then, now, stored) in enumerate(pairs, 1):
            name, is_first = stored["exercise"], (n, stored["exercise"]) not in compared
            compared.add((n, name))
            if not still_holds(now, stored):
                raise InputError(f"{name} {_another_key(then, stored)}", f"question {n}")
            if _has_moved_a_choice(then, now):
                change = "has its choices in another order"
            elif is_first and now.problem.exercise.source and _draws(then) != _draws(now):
                change = "has other givens"
            else:
                continue
            raise InputError(f"{name} now {change}; undo that change, or build a new exam", f"question {n}")


def _another_key(then: Question, stored: Stored) -> str:
    """`then` is from the exam's own copy of the exercise, which grading uses."""
    if not still_holds(then, stored):
        return DISPUTED
    if "first_key" in stored:
        return "has been mended in instructor/folders/, but not in your own folder; copy the mended file there, or use `reprint --keys`"
    return "now gives another key than the frozen one; undo that change, or to correct the key, mend the copy in instructor/folders/ too"


def _has_moved_a_choice(then: Question, now: Question) -> bool:
    def letters(question: Question) -> dict[tuple[str, str], str]:
        kinds = {part.name: getattr(part.kind, "member", part.kind) for part in question.parts}
        choices = {name: kind.options for name, kind in kinds.items() if isinstance(kind, Choice)}
        return {(name, text.markdown()): letter for name in choices for letter, text in choices[name].items()}

    before, after = letters(then), letters(now)
    return any(before[choice] != after[choice] for choice in before.keys() & after.keys())


def _draws(question: Question) -> list[str]:
    draw, options = question.problem.exercise.draw, question.problem.options
    return [repr(draw(Random(seed), options)) for seed in range(DRAWS_COMPARED)] if draw else []


def changed_wording(exam: Exam, paper: Paper) -> Iterator[str]:
    """The keys and the files that have changed."""
    then, now = stored_heading(exam.paper), stored_heading(paper)
    yield from (key for key in now if now[key] != then[key])
    for n, (framing, slot) in enumerate(zip(exam.framings, paper.slots, strict=True), 1):
        then, now = stored_framing(framing), stored_framing(slot.framing)
        yield from (f"{key} of question {n}" for key in now if now[key] != then[key])
    copies, folders = exam.paper.catalogue.folders, paper.catalogue.folders
    if len(copies) != len(folders):
        yield "folders"
        return
    used = {source.exercise for slot in paper.slots for source in slot.sources}
    for folder, copy in zip(folders, copies, strict=True):
        yield from (str(folder / name) for name in changed_files(folder, copy, used))


def changed_arrangements(exam: Exam, students: Sequence[Student]) -> Iterator[str]:
    """What a roster now arranges for students who have a paper without it."""
    for student in students:
        if variant := exam.assigned(student.id):
            for name, words in ARRANGEMENTS.items():
                if getattr(student, name) and getattr(student, name) != getattr(variant.student, name):
                    yield f"{words} for {student.id}"


def require_same_forms(exam: Exam, students: Sequence[Student]) -> None:
    for student in students:
        variant = exam.assigned(student.id)
        if variant and not variant.is_called(student.form) and student.form != variant.student.form:
            cause = f"this student has paper {variant.form or variant.code}, which the roster cannot change; if they sit another, give its variant in a --marks file"
            raise InputError(cause, student.id)
