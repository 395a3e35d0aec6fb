"""The zip of feedback files reaches the right students, by Moodle's rule for the names in it."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest
from exam_support import RESULTS, grade, table
from return_support import RIGHT, build, build_and_mark, text_of

from quizgen import api
from quizgen.exams.roster import Student
from quizgen.intake import participants
from quizgen.reports.returns import moodle

PLUGINS = {("assignsubmission", "file"), ("assignsubmission", "onlinetext"), ("assignfeedback", "file")}
ZIP = RESULTS / "moodle-feedback.zip"


def imported(zips, enrolled):
    """Each participant's feedback files, as `is_valid_filename_for_import` in Moodle's importziplib.php deals them."""
    dealt = {}
    for archive in map(zipfile.ZipFile, zips):
        for path in archive.namelist():
            parts = f"/import/{path}".split("/")
            for n, pieces in enumerate(part.split("_", 4) for part in parts):
                is_theirs = len(pieces) >= 4 and pieces[1].isdigit() and int(pieces[1]) in enrolled
                if is_theirs and tuple(pieces[2:4]) in PLUGINS and parts[-1][0] not in ".~":
                    name = "/".join([*(pieces[4:] or [""]), *parts[n + 1 :]])
                    dealt.setdefault(int(pieces[1]), {})[name] = archive.read(path)
                    break
    return dealt


def worksheet(*rows, name="Grades.csv"):
    """Each row is a number, a name and an address."""
    header = 'Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Feedback comments"'
    lines = [f'"Participant {number}","{who}",{address},"No submission",,10.00,' for number, who, address in rows]
    Path(name).write_text("\n".join([header, *lines]), encoding="utf-8-sig")
    return name


CLASS = (71, "Student Two", "two@example.org"), (72, "Student One", "one@example.org"), (73, "Student Three", "")


@pytest.fixture(scope="module")
def zipped_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("zipped"))
        build_and_mark()
        assert not api.return_scripts("exam").zips
        assert api.return_scripts("exam", moodle=worksheet(*CLASS)).zips == [ZIP]
        return Path.cwd()


@pytest.fixture
def zipped(zipped_once, quizgen, tmp_path):
    shutil.copytree(zipped_once, tmp_path, dirs_exist_ok=True)
    return quizgen


def test_each_participant_gets_their_own_pdf(zipped):
    dealt = imported([ZIP], {71, 72, 73})
    assert {number: list(files) for number, files in dealt.items()} == {71: ["marked.pdf"], 72: ["marked.pdf"]}
    assert "Student Two" in text_of(io.BytesIO(dealt[71]["marked.pdf"]))
    assert "Student One" in text_of(io.BytesIO(dealt[72]["marked.pdf"]))


def test_the_zip_lasts_as_long_as_its_marks_and_the_worksheet_is_remembered(zipped):
    grade()
    assert ZIP.exists()
    api.override("exam", "0102", 1, 5, "The method is sound.")
    grade()
    assert not ZIP.exists()
    Path("Grades.csv").unlink()
    assert "9 / 10" in text_of(io.BytesIO(imported(api.return_scripts("exam").zips, {71})[71]["marked.pdf"]))


def test_a_later_worksheet_replaces_the_earlier(zipped):
    status, out, _ = zipped("return", "exam", "--workers", 1, "--moodle", worksheet((90, "Student One", "")))
    assert status == 0 and "upload these one by one: 0102" in out
    assert list(imported([ZIP], {71, 72, 90})) == [90]


def test_zips_keep_within_the_upload_limit(tmp_path):
    members = {}
    for n, size in enumerate([600_000, 300_000, 200_000, 1_200_000], 1):
        (tmp_path / f"{n}.pdf").write_bytes(bytes(size))
        members[f"s_{n}_assignsubmission_file_marked.pdf"] = str(n), tmp_path / f"{n}.pdf"
    moodle.write_zips(members, tmp_path, 1)
    zips = [tmp_path / f"moodle-feedback-{n}-of-3.zip" for n in (1, 2, 3)]
    assert [list(imported([each], {1, 2, 3, 4})) for each in zips] == [[1, 2], [3], [4]]


def test_downloaded_submissions_need_no_worksheet(quizgen):
    """Two students share a name. The third's file came in a group's folder, whose number is no participant's."""
    roster = {"a_1_b": "Student Same", "0102": "Student Same", "0103": "Student Three"}
    build(roster=[{"student": student, "name": name} for student, name in roster.items()])
    folders = [
        "Student Same_8_assignsubmission_file",
        "Same Student_9_assignsubmission_file_",
        "Team_7_assignsubmission_file",
    ]
    with zipfile.ZipFile("download.zip", "w") as archive:
        for student, folder in zip(roster, folders, strict=True):
            archive.write(table("answers.csv", {"student": student} | RIGHT), f"{folder}/answers.csv")
    grade("download.zip", settle=True)
    returned = api.return_scripts("exam")
    dealt = {number: files["marked.pdf"] for number, files in imported(returned.zips, {1, 7, 8, 9}).items()}
    assert dealt == {8: returned.files["a_1_b"].read_bytes(), 9: returned.files["0102"].read_bytes()}
    assert returned.not_in_zips == ["0103"]


TWINS = [Student("1", "Same Name"), Student("2", "Same Name")]
ADDRESSED = [Student("1", "Same Name", email="a@example.org"), Student("2", "Same Name", email="b@example.org")]
HEADER = "Identifier,Full name,Email address,ID number\n"


@pytest.mark.parametrize(
    ("students", "text", "numbers"),
    [
        (TWINS, HEADER + "Participant 8,Same Name,,\nParticipant 9,Same Name,,", {}),
        (TWINS, HEADER + "Participant 8,Same Name,,", {}),
        (TWINS[:1], HEADER + "Participant 8,Same Name,,\nParticipant 9,Same Name,,", {}),
        (TWINS, HEADER + "Participant 8,Same Name,,002\nParticipant 9,Same Name,,1", {"1": 9, "2": 8}),
        (ADDRESSED, HEADER + "Participant 8,Same Name,B@example.org,", {"2": 8}),
        (ADDRESSED[:1], HEADER + "Participant 8,Same Name,c@example.org,", {}),
        (TWINS[:1], HEADER + "Participant 8,Same Name,,3", {}),
        (ADDRESSED, HEADER + "Participant 8,Same Name,a@example.org,2", {}),
        ([Student("1", "First Student"), Student("2", "Other")], HEADER + "Participant 8,Other,,1", {}),
        ([Student("1", "Student, First")], HEADER + "Participant 8,first student,c@example.org,", {"1": 8}),
        ([Student("1", "学生甲")], "标识符,全名,状态\n参与人8,甲 学生,未提交", {"1": 8}),
        (ADDRESSED, "ID;Vollständiger Name;E-Mail-Adresse\nTeilnehmer/in8;Same Name;a@example.org", {"1": 8}),
    ],
)
def test_a_number_is_given_only_where_it_is_sure(tmp_path, students, text, numbers):
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    assert participants.by_worksheet(students, participants.read_worksheet(tmp_path / "sheet.csv")) == numbers


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,name\ns0101,Student One\ns0102,Student Two", "Download grading worksheet"),
        ("student,name\nstud0101,Student One\nstud0102,Student Two", "Download grading worksheet"),
        ("Identifier,Status,Grade\nParticipant 71,Submitted,", "anonymous"),
        ("", "Download grading worksheet"),
    ],
)
def test_a_file_that_is_no_worksheet_changes_nothing(zipped, text, cause):
    Path("other.csv").write_text(text)
    before = ZIP.read_bytes()
    status, _, error = zipped("return", "exam", "--moodle", "other.csv")
    assert status == 2 and cause in error and ZIP.read_bytes() == before
