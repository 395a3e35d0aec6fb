"""An exam while it is hosted. Commands go on changing its folder, and the server follows them without waiting for any."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from quizgen import files
from quizgen.errors import InputError
from quizgen.exams import exam as frozen
from quizgen.exams import links, record, scheme
from quizgen.exams.deadlines import Window, window
from quizgen.exams.entries import Decision
from quizgen.exams.exam import Exam, open_exam
from quizgen.exams.roster import Student
from quizgen.exams.scheme import Scheme, read_scheme
from quizgen.exams.sittings import Sittings
from quizgen.intake.filing import file_sittings
from quizgen.marking.policy import Policy
from quizgen.render.documents import templates_of, views
from quizgen.render.html import HTML
from quizgen.render.views import QuestionView

PAPERS_KEPT = 1000
ROUND_SECONDS = 1
log = logging.getLogger("quizgen.host")


class Papers:
    """The papers of one version of exam.json, by their codes, under one `policy`. Each is restored and typeset once."""

    def __init__(self, exam: Exam, policy: Policy) -> None:
        self.exam, self.paper, self.templates = exam, replace(exam.paper, policy=policy), templates_of(exam.paper)
        self.views = lru_cache(PAPERS_KEPT)(self._views)
        self.questions = lru_cache(PAPERS_KEPT)(self._questions)

    def _views(self, code: str) -> tuple[QuestionView, ...]:
        return tuple(views(self.paper, self.exam.questions(self.exam.by_code[code])))

    def _questions(self, code: str, has_checks: bool) -> str:
        """HTML."""
        return self.templates.call("site/sitting.html.j2", "questions", HTML, self.views(code), has_checks)


@dataclass(frozen=True)
class Standing:
    """The exam's folder as it was last read."""

    papers: Papers
    scheme: Scheme
    extensions: Sequence[Decision]
    has_releases: bool

    def window(self, student: Student) -> Window:
        return window(self.scheme.terms, self.scheme.duration, student, self.extensions)


class HostedExam:
    """While a file of the exam is missing or has a fault, students go on with what was read before."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.instructor = folder, frozen.instructor_folder(folder)
        self._seen = self._signatures()
        self._needed = [path for name in (scheme.FILE, record.FILE) if (path := self.instructor / name).exists()]
        self._papers_seen, self._standing = self._seen[0], self._read(open_exam(folder))
        self.sittings = Sittings(self.instructor, self._standing.papers.exam.id)
        self._reader, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._reading: Future[None] | None = None
        self._faults: dict[str, str] = {}

    def standing(self, patience: float = 0) -> Standing:
        """If a file has changed it is read again, and this waits up to `patience` seconds for that."""
        with self._lock:
            if (signatures := self._signatures()) != self._seen:
                self._seen = signatures
                self._reading = self._reader.submit(self._reporting, self._read_again)
            reading = self._reading
        if reading and patience:
            wait([reading], patience)
        return self._standing

    def _signatures(self) -> list[object]:
        """The last changes every ten seconds, so that a change too quick for a file's time is not missed for long."""
        paths = (self.instructor / name for name in (frozen.FILE, scheme.FILE, record.FILE))
        return [*map(_signature, paths), time.monotonic() // 10]

    def _require_files(self) -> None:
        """Without them, sittings would end by the paper's own due time, and with no extension."""
        for path in self._needed:
            if not path.exists():
                raise InputError("this is gone; until it is back, sittings go on but are not filed", str(path))

    def _read(self, exam: Exam, papers: Papers | None = None) -> Standing:
        """The exam's `papers` are kept if they still hold."""
        self._require_files()
        with record.reading(self.instructor / record.FILE) as stored:
            extensions, has_releases = stored.decisions("extension"), bool(stored.decisions("release"))
        rules = read_scheme(exam, self.instructor)
        if not papers or papers.paper.policy != rules.policy:
            papers = Papers(exam, rules.policy)
        return Standing(papers, rules, extensions, has_releases)

    def _read_again(self) -> None:
        papers, signature = self._standing.papers, _signature(self.instructor / frozen.FILE)
        if signature == self._papers_seen:
            self._standing = self._read(papers.exam, papers)
            return
        files.forget()
        exam = open_exam(self.folder)
        if exam.id != papers.exam.id:
            raise InputError("another exam has been put here; start `quizgen host` again", str(self.folder))
        self._papers_seen, self._standing = signature, self._read(exam)
        self.publish_links()

    def publish_links(self) -> list[links.Link]:
        return links.publish(self._standing.papers.exam, self.sittings, self.instructor)

    def keep_filing(self) -> None:
        """Bring ended sittings into the record, for ever. Only this thread waits for the record's lock."""
        while True:
            self._reporting(self.file)
            time.sleep(ROUND_SECONDS)

    def file(self) -> None:
        self._require_files()
        file_sittings(self.folder, self.standing().papers.exam)

    def prepare_papers(self) -> None:
        """Typeset the papers before a whole class asks for them at once."""
        self._reporting(self._prepare)

    def _prepare(self) -> None:
        for variant in list(links.linked_papers(self._standing.papers.exam).values())[:PAPERS_KEPT]:
            self._standing.papers.questions(variant.code, bool(self._standing.scheme.terms.checks))

    def _reporting(self, job: Callable[[], None]) -> None:
        """Do a job that must not bring the server down. A fault that lasts is reported once."""
        try:
            job()
            self._faults.pop(job.__name__, None)
        except Exception as error:
            if str(error) not in self._faults.values():
                log.error("quizgen: %s", error, exc_info=not isinstance(error, InputError | OSError))
            self._faults[job.__name__] = str(error)


def _signature(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
