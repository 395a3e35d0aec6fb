from cut_math_font import RANGES
from fontTools.ttLib import TTFont

from quizgen.render.fonts import MATH_FONT


def test_the_font_has_the_letters_of_formulas_and_brackets_that_stretch():
    font = TTFont(MATH_FONT)
    glyphs = font.getBestCmap()
    assert all(any(first <= code <= last for code in glyphs) for first, last in RANGES)
    assert [c for c in "𝑥ℎ𝐰𝛼𝜽Σℝ𝒩𝔼𝖳∇𝜕∑∏∫√−×≈≤∈′" if ord(c) not in glyphs] == []
    variants = font["MATH"].table.MathVariants
    tall = dict(zip(variants.VertGlyphCoverage.glyphs, variants.VertGlyphConstruction, strict=True))
    assert all(tall[glyphs[ord(bracket)]].GlyphAssembly for bracket in "()[]{}|‖⌊⌋⌈⌉√")


def test_the_font_carries_its_licence_and_not_the_name_of_the_original():
    names = TTFont(MATH_FONT)["name"]
    assert "The STIX Fonts Project Authors" in names.getDebugName(0) and "Open Font License" in names.getDebugName(13)
    assert names.getBestFamilyName() == "Quizgen Math"
