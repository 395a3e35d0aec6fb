import io
import re
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path
from random import Random

import pytest
from pypdf import PdfReader

from quizgen import api
from quizgen.errors import InputError
from quizgen.messages import markdown
from quizgen.render import blocks, formulas, pdf
from quizgen.render.html import HTML, plain
from quizgen.render.text_math import unicode_math
from quizgen.render.typst_math import _translated, _walk, equation

AWKWARD = r"#1 $x$ <b> *y* _z_ \n [a](b) `c` &amp; @d // e"


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


class Text(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(Path(path).read_text("utf-8"))

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


def test_the_same_seed_gives_the_same_files(quizgen):
    for folder in "ab":
        assert (
            quizgen("sheet", "hmm-viterbi", "perceptron", "--seed", 5, "--format", "pdf,html,md", "-o", folder)[0] == 0
        )
    first, second = ({path.name: path.read_bytes() for path in Path(folder).iterdir()} for folder in "ab")
    assert first == second and len(first) == 8


def test_an_exam_paper_has_its_title_block_and_a_stamp_on_every_page(quizgen):
    questions = "".join(f'[[question]]\nexercise = "{name}"\n' for name in ("hmm-forward", "adaboost", "perceptron"))
    Path("p.toml").write_text(
        f'title = "Midterm"\ncourse = "PR 101"\ndate = 2027-04-01\nduration = 90\npage = "letter"\n{questions}'
    )
    codes = api.build("p.toml", "exam", variants=2, formats=["pdf"]).codes
    paper = next(Path("exam/students").glob(f"*{codes[0]}.pdf"))
    text = pages(paper)
    for words in (
        "Midterm",
        "PR 101",
        "2027-04-01",
        "90 minutes",
        "30 points in all",
        "Student ID",
        "3 significant digits",
        "8 points",
    ):
        assert words in text[0]
    assert all(codes[0] in page and f"Page {n} of {len(text)}" in page for n, page in enumerate(text, 1))
    assert list(PdfReader(paper).pages[0].mediabox) == [0, 0, 612, 792]

    pile = pages("exam/instructor/print-room.pdf")
    starts = [n for n, page in enumerate(pile) if "Page 1 of" in page]
    assert len(starts) == 2 and all(n % 2 == 0 for n in starts) and len(pile) % 2 == 0
    key = " ".join(pages(next(Path("exam/instructor/keys").iterdir())))
    assert "9 × 0.889" in key and "M1" in key and "read the wrong way round" not in key
    assert "read the wrong way round" in " ".join(pages("exam/instructor/mistakes.pdf"))


def test_a_paper_that_ends_on_a_front_gets_a_blank_back_of_its_size(tmp_path):
    sources = ["One", "Two #pagebreak() Three", '#set page("us-letter")\nFour']
    for n, source in enumerate(sources):
        (tmp_path / f"{n}.pdf").write_bytes(pdf.compile_pdf(source))
    joined = PdfReader(io.BytesIO(pdf.joined_for_duplex(sorted(tmp_path.iterdir())))).pages
    assert [page.extract_text().strip() for page in joined] == ["One", "", "Two", "Three", "Four", ""]
    assert [round(page.mediabox.width) for page in joined] == [595] * 4 + [612] * 2


def test_titles_and_names_print_as_typed_in_every_format(quizgen):
    Path("p.toml").write_text(
        f"title = '{AWKWARD}'\ninstructions = '{AWKWARD}'\n[[question]]\nexercise = 'polynomial-count'"
    )
    Path("r.csv").write_text(f'student,name\n1,"{AWKWARD} ""q"""\n')
    api.build("p.toml", "exam", roster="r.csv", spares=0, formats=["pdf", "html", "md"])
    (stem,) = {path.with_suffix("") for path in Path("exam/students").iterdir()}
    assert pages(f"{stem}.pdf")[0].replace(" ", "").count(AWKWARD.replace(" ", "")) >= 3
    page = Text(f"{stem}.html")
    assert page.text.count(AWKWARD) == 3 and any(
        attributes.get("value") == f'{AWKWARD} "q"' for _, attributes in page.tags
    )
    assert AWKWARD in plain(Path(f"{stem}.md").read_text("utf-8").splitlines()[0])


@pytest.mark.parametrize("text", [AWKWARD, "1. one", "- two", "a|b", "\\", "$$", "<script>alert(1)</script>"])
def test_users_text_stays_text_through_markdown(text):
    assert plain(markdown(text)) == text
    assert re.fullmatch("<p>[^<]*</p>", HTML.blocks([markdown(text)]))


def test_html_needs_no_network_and_describes_its_figures(quizgen):
    quizgen("sheet", "hmm-viterbi", "pca-two-class", "--format", "html")
    tags = Text("sheet/solutions.html").tags
    assert all(
        attributes[name].startswith("data:") for _, attributes in tags for name in ("src", "href") if name in attributes
    )
    assert [len(attributes["alt"]) > 20 for tag, attributes in tags if tag == "img"] == [True, True]
    assert "script" not in dict(tags)


def test_chinese(quizgen, chinese_font):
    quizgen("sheet", "hmm-forward", "gaussian-boundary", "potential-function", "pca-two-class", "--lang", "zh")
    text = "".join(pages("sheet/solutions.pdf")).replace(" ", "")
    assert all(term in text for term in ("前向算法", "判别界面", "势函数", "K-L变换"))
    assert not re.search(r"\b(the|and|of)\b", " ".join(pages("sheet/sheet.pdf")))


def test_a_missing_font_is_an_error_that_says_what_to_install():
    with pytest.raises(InputError, match=r"喆.*fonts-noto-cjk"):
        pdf.compile_pdf("喆", system_fonts=False)


def test_an_instructor_s_template_overrides_quizgen_s(quizgen):
    Path("mine/pages").mkdir(parents=True)
    Path("mine/pages/rules.md.j2").write_text("Show **all** working.")
    quizgen("sheet", "perceptron", "--folder", "mine", "--format", "pdf")
    assert "Show all working." in pages("sheet/sheet.pdf")[0]


def test_the_largest_problem_stays_on_the_page(quizgen):
    row = [0.125] * 8
    given = f"pi = {row}, A = {[row] * 8}, B = {[[0.05] * 4 + [0.1] * 8] * 8}, obs = [1, 12, 5]"
    Path("p.toml").write_text(f'[[question]]\nexercise = "hmm-backward"\ngiven = {{ {given} }}')
    quizgen("sheet", "p.toml", "--format", "pdf")
    starts = []
    for page in PdfReader("sheet/solutions.pdf").pages:
        page.extract_text(visitor_text=lambda text, cm, tm, *_: text.strip() and starts.append(cm[4] + cm[0] * tm[4]))
    assert len(starts) > 500 and max(starts) < 595 - 50


def test_a_long_formula_breaks_at_relations_before_terms():
    assert formulas.pieces("x = 1111 + 2222 = 3333", 16) == ("x = 1111 + 2222 ", "{}= 3333")
    assert formulas.pieces(r"P(a = 1) = -1111 - \frac{1 + 2}{3}", 8) == ("P(a = 1) = -1111 ", r"{}- \frac{1 + 2}{3}")


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\begin{pmatrix} 1,5 & 2 \\ 3 & 4 \end{pmatrix}", "1,5324"),
        (r"a/b; \# \& \{c\}", "𝑎/𝑏;#&{𝑐}"),
        (r"\text{if \#x}", "if#x"),
    ],
)
def test_math_reaches_the_pdf_whole(latex, shown):
    text = PdfReader(io.BytesIO(pdf.compile_pdf(equation(latex)))).pages[0].extract_text()
    assert shown in re.sub(r"[\s()]", "", text)


@pytest.mark.parametrize("display", [False, True])
@pytest.mark.parametrize(
    "latex",
    [
        r"a_2(1) = (0.35 \cdot 0.2 + (-0.09) \times 5 - 3) \approx -0.5",
        r"x = (1,\ -2, 3) \left(1 + 2\right)^2 \ln(3 + 1) \sqrt{1 - -2} \le 3 < 4",
        r"\frac{1 + 2 \cdot 3}{4 - (-1)} + 2(3)(4) - e^{1 + 2 + 3 + 4} - \tfrac{1 + 2 + 3 + 4}{5}",
    ],
)
def test_joined_arithmetic_looks_as_typst_would_set_it(latex, display):
    """Symbol by symbol, Typst does the spacing itself."""
    joined, apart = equation(latex, display), _walk(formulas.tree(latex, display))
    apart = f"$display({apart})$" if display else f"${apart}$"
    assert joined.count("\\") < apart.count("\\")
    source = "#set page(width: auto, height: auto, margin: 0pt)\n#show math.equation: set text(10pt)\n"
    first, second = (PdfReader(io.BytesIO(pdf.compile_pdf(source + each))).pages[0] for each in (joined, apart))
    assert sorted(re.sub(r"\s", "", first.extract_text())) == sorted(re.sub(r"\s", "", second.extract_text()))
    assert float(first.mediabox.width) == pytest.approx(float(second.mediabox.width), abs=1)


@pytest.mark.parametrize(
    "shape",
    [
        r"a_{N}^{N} = \sqrt[N]{N} - \frac{N}{N} \{N\}",
        r"x^ N + y_N + \frac N N + \sqrt N",
        r"\mathbf{N} + \text{N and N} \hspace{Nem} N\% N{,}N N N",
        r"\begin{pmatrix} N & -N \\ N & N.N \end{pmatrix} + x^{90.0909} + y^90.0909",
        r"N + y^90.0909",
    ],
)
def test_formulas_that_share_a_translation_keep_their_own_numbers(shape):
    rng = Random(shape)
    for _ in range(20):
        latex = re.sub("N", lambda _: rng.choice(["0", "7", "12", "0.5", "91.0909"]), shape)
        with suppress(InputError):
            assert equation(latex, True) == _translated(latex, True)
    assert equation(shape.replace("N", "3"), True) == _translated(shape.replace("N", "3"), True)


def test_a_pdf_does_not_depend_on_those_that_were_made_before():
    source = '#strong["a \\\\ \\"b\\""] $x = 1$ #context here().page()'
    first = pdf.compile_pdf(source)
    pdf.compile_pdf(f"#pagebreak()\n{source}")
    assert pdf.compile_pdf(source) == first


@pytest.mark.parametrize("latex", [r"\frac{1}", r"\nosuchcommand", r"\color{red}x", r"\phantom{x}"])
def test_math_that_cannot_be_typeset_is_an_error(latex):
    with pytest.raises(InputError):
        equation(latex)


@pytest.mark.parametrize(
    "cells",
    [["$P(A|B)$", "0.3"], ["$|x| + |y|$", "$ a | b $"], ["$5", "$8"], [r"\$5", "$|x|$"]],
    ids=["given", "absolute", "prices", "a price and a formula"],
)
def test_a_bar_in_a_formula_does_not_end_a_table_s_cell(cells):
    row = f"| {' | '.join(cells)} |"
    (table,) = blocks.split(f"{row}\n|---|:-:|\n{row}")
    rows = blocks.table_rows(blocks.parser().parse(table))
    assert [[cell.content for cell in row] for row in rows] == [cells, cells]


def test_math_in_the_terminal():
    assert unicode_math(r"\alpha_2(1) = -\frac{1 + x^2}{\sqrt{2}} \cdot (-3)") == "α₂(1) = −(1 + x²)/√2 ·(−3)"


def test_a_list_of_points_breaks_between_them():
    assert formulas.pieces(r"a = (1,\ -2),\ b = (3,\ 4)", 16) == (r"a = (1,\ -2),\ ", r"b = (3,\ 4)")


def test_a_solution_keeps_a_question_with_its_choices(quizgen):
    Path("p.toml").write_text('[[question]]\nexercise = "concept"\n' * 20)
    quizgen("sheet", "p.toml", "--seed", 5, "--format", "pdf")
    for page in pages("sheet/solutions.pdf"):
        questions = re.split(r"Question \d+", page)[1:]
        assert all(re.search(r"A\..*B\..*C\..*D\.", question) for question in questions)


def test_text_without_its_formulas_is_parsed_as_the_whole_text_is():
    def parsed(markdown, found=()):
        tokens = [each for token in blocks.parser().parse(markdown) for each in token.children or [token]]
        return [(t.type, found[int(t.content)] if found and t.type == "math_inline" else t.content) for t in tokens]

    pieces = ["$", "$", "$x_1$", "$a*b$", "$ 2 $", "$a|b$", "*", "**", "_", "\\", "`", " ", "a", "1", "|", "\n", "\n- "]
    rng, shared = Random(0), 0
    for _ in range(600):
        text = rng.choice(["", "# ", "| a | b |\n|-|-|\n| "]) + "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        frame, found = blocks.without_formulas(text)
        assert parsed(frame, found) == parsed(text), text
        shared += bool(found)
    assert shared > 60


@pytest.mark.parametrize("sign", "+-")
def test_a_sign_after_a_name_of_several_letters_is_spaced_as_after_one_letter(sign):
    def width(latex):
        source = "#set page(width: auto, height: auto, margin: 0pt)\n" + equation(latex)
        return float(PdfReader(io.BytesIO(pdf.compile_pdf(source))).pages[0].mediabox.width)

    added = [width(f"{name} {sign} x") - width(name) for name in (r"\mathrm{TP}", r"\mathrm{P}")]
    assert added[0] == pytest.approx(added[1], abs=0.3)
