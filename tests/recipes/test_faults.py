"""A fault in a question's file is reported with its line and cause, and soon."""

import time
from pathlib import Path

import pytest
from recipe_support import MIXED, SCREENING, posed, saved

from quizgen.errors import InputError
from quizgen.papers.recipes import drawing

FAULTS = [
    (SCREENING, '"p*hit / positive"', '"p*hit / positiv"', "did you mean 'positive'?"),
    (SCREENING, '"p*hit + (1 - p)*alarm"', '"ill + 1"', "'ill' is a later part (line 14)"),
    (SCREENING, '"p*hit / positive"', '"ill"', "this part itself"),
    (SCREENING, '"p*hit / positive"', '"p*(hit"', "brackets do not pair up"),
    (SCREENING, '"p*hit / positive"', '"sqr(p)"', "did you mean 'sqrt'?"),
    (SCREENING, '"p*hit / positive"', '"mean(hit)"', "[1, 2, 3] means one of these"),
    (SCREENING, '"p*hit / positive"', '"ln(-p)"', "no real value"),
    (SCREENING, '"p*hit / positive"', "\"__import__('os').getcwd()\"", "is not a formula"),
    (SCREENING, '{ answer = "hit"', '{ answer = "[hit, p]"', "a vector of 2, but the answer is a number"),
    (SCREENING, "given illness.", "<< hit >>", "takes no placeholder"),
    (SCREENING, 'name = "ill"', 'name = "hit"', "already used in line 6"),
    (SCREENING, 'name = "ill"', 'name = "Positive"', "already used in line 10"),
    (SCREENING, 'name = "ill"', 'name = "e"', "'e' is a constant"),
    (SCREENING, 'name = "ill"', 'name = "sign"', "'sign' is a function"),
    (SCREENING, 'name = "ill"', 'nam = "ill"', "did you mean 'name'?"),
    (SCREENING, 'name = "ill"', "tolerance = 0.1", "'digits'"),
    (SCREENING, "<< hit >>", "<< hits >>", "did you mean 'hit'?"),
    (SCREENING, "<< hit >>", "<< hit.__class__ >>", "is not a formula"),
    (SCREENING, "<< hit >>", "<< ill >>", "worked out by the student"),
    (SCREENING, "<< hit >>", "{{ hit }}", "write << hit >>"),
    (SCREENING, "<< hit >>", "<% for x in range(9) %>", "no <% tags %>"),
    (SCREENING, "A share", r"$\fracc{1}{2}$", r'Unknown command "\fracc"'),
    (SCREENING, "A share", "$5 or $6", r"for a dollar sign write \$"),
    (SCREENING, "'The probability of a positive test'", r'"$\theta$"', r"\theta loses its backslash"),
    (SCREENING, "[given]", 'require = ["p > 0", "hit > 2"]\n[given]', "“hit > 2” does not hold"),
    (SCREENING, "from = 0.01", "from = 0.1", "is above 'to'"),
    (SCREENING, "alarm = [0.05, 0.1, 0.2]", 'alarm = "2*alarm"', "defined by itself"),
    (SCREENING, "alarm = [", 'topic = "bayes"\nalarm = [', "move it above"),
    (MIXED, '"inverse(A) * b"', '"inverse(A) * [1, 2, 3]"', "a 2×2 matrix cannot multiply a vector of 3"),
    (MIXED, '"inverse(A) * b"', '"inverse(b * b\')"', "singular"),
    (MIXED, '"inverse(A) * b"', '"b[0]"', "the index 0 is not from 1 to 2"),
    (MIXED, '"2*c*t + k"', '"sin(t)"', "may hold its variables only in"),
    (MIXED, '["A", "C"]', '["A", "F"]', "there is no such choice"),
    (MIXED, '["A", "C"]', '"d"', "may be a choice's letter or a value"),
    (MIXED, '["A", "C"]', '"c + 9"', "the number of a choice, from 1 to 3"),
    (MIXED, "not 0, so", "<< why >>", "cannot stand here|this part itself"),
]
LIMITS = [
    ('"9^9^9"', "1e100"),
    ('"exp(exp(99))"', "1e100"),
    ('"0.1^999999"', "1e-300"),
    ('"factorial(10^9)"', "from 0 to 1000"),
    ('"identity(10^6)"', "1 to 10 rows"),
    ('"[[1, 2], [3, 4]]^(10^9)"', "100 at most"),
    ('"' + "(" * 400 + "1" + ")" * 400 + '"', "60 operations deep"),
    ('"' + "1+" * 5000 + '1"', "1000 characters"),
    ('"' + "+".join(["inverse(identity(10))"] * 20) + '"', "10000 operations"),
    ("[" * 50 + "1" + "]" * 50, "nested too deeply"),
    ('"x"\n[given]\nx = { from = 1, to = 1e30 }', "up to 1e12"),
    ('"x"\n[given]\nx = { from = 1, to = 9, size = [999, 999] }', "1 to 10 rows"),
]


def fault(tmp_path, text):
    with pytest.raises(InputError) as caught:
        posed(tmp_path, text)
    return str(caught.value)


@pytest.mark.parametrize(("text", "old", "new", "words"), FAULTS, ids=[case[3] for case in FAULTS])
def test_a_fault_names_its_file_line_and_cause(tmp_path, monkeypatch, text, old, new, words):
    monkeypatch.setattr(drawing, "MOST_TRIES", 100)
    message = fault(tmp_path, text.replace(old, new))
    assert f"mine.toml: line {text[: text.index(old)].count(chr(10)) + 1}: " in message
    assert any(each in message for each in words.split("|"))


def test_lines_are_counted_through_long_texts_comments_and_windows_line_ends(tmp_path):
    text = "\ufeff# [[part]] \"\nquestion = '''\nOne = [\n\n<< two >>\n'''\nanswer = 1\n"
    assert "line 5: question: unknown name 'two'" in fault(tmp_path, text.replace("\n", "\r\n"))
    text = 'question = "Q"\n[[part]]\nanswer = 1\n[[part]]\nanswer = 2\n[[part.mistakes]]\nfeedback = "F"\nanswer = [\n1,\n"x"]'
    assert "line 8: answer: unknown name 'x'" in fault(tmp_path, text)


@pytest.mark.parametrize(("answer", "words"), LIMITS, ids=[answer[:20] for answer, _ in LIMITS])
def test_nothing_runs_long(tmp_path, answer, words):
    start = time.process_time()
    assert words in fault(tmp_path, f"question = '{'<< x >>' if 'given' in answer else 'Q'}'\nanswer = {answer}")
    assert time.process_time() - start < 2


def test_a_chain_of_squares_stops_where_it_grows_too_large(tmp_path):
    chain = "".join(f'[[part]]\nname = "s{n + 1}"\nanswer = "s{n}^2"\n' for n in range(25))
    # 3^128 has 62 digits, and 3^256 has 123.
    assert "line 27: answer: " in fault(tmp_path, f'question = "Q"\n[given]\ns0 = 3\n{chain}')


def test_a_number_that_no_student_is_told_is_a_fault(tmp_path):
    assert "line 7: alarm: an answer depends on this" in fault(tmp_path, SCREENING.replace("<< alarm >>", "few"))


def test_a_number_among_choices_that_are_numbers_is_not_guessed(tmp_path):
    assert "choice A or choice B" in fault(tmp_path, 'question = "Q"\nchoices = [2, 1, 4]\nanswer = 2')


def test_a_faulty_file_stops_only_the_commands_that_use_it(quizgen):
    saved("mine", good=SCREENING, bad="question = ")
    assert quizgen("sheet", "good", "--folder", "mine", "--format", "md")[0] == 0
    status, _, err = quizgen("sheet", "bad", "--folder", "mine")
    assert status == 2 and "bad.toml: this is not valid TOML" in err


def test_two_files_cannot_be_one_exercise(quizgen):
    saved("mine", my_test=SCREENING)
    Path("mine/exercises/my-test.py").write_text("")
    assert "same name" in quizgen("list", "--folder", "mine")[2]
