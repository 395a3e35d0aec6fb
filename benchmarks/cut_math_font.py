"""Make templates/fonts/math.woff2, the part of STIX Two Math that formulas use.

    python benchmarks/cut_math_font.py STIXTwoMath-Regular.ttf

The whole font is at https://github.com/stipub/stixfonts. The part was last cut from version 2.11 b159;
for another, change the notice in templates/fonts/OFL.txt.
"""

import argparse

from fontTools import subset

from quizgen.render.fonts import MATH_FONT

RANGES = [
    (0x20, 0x7E), (0xA0, 0xB7), (0xD7, 0xD7), (0xF7, 0xF7), (0x2C6, 0x2DC), (0x300, 0x308), (0x332, 0x338),
    (0x391, 0x3F5), (0x2016, 0x2033), (0x203E, 0x203E), (0x20D7, 0x20D7), (0x2102, 0x2134), (0x2190, 0x2194),
    (0x21A6, 0x21A6), (0x21D0, 0x21D4), (0x2200, 0x222B), (0x223C, 0x2265), (0x226A, 0x226B), (0x2282, 0x22A5),
    (0x22C5, 0x22C6), (0x22EE, 0x22F1), (0x2308, 0x230B), (0x23DE, 0x23DF), (0x2713, 0x2713), (0x27C2, 0x27C2),
    (0x27E8, 0x27E9), (0x27F5, 0x27FA), (0x1D400, 0x1D467), (0x1D49C, 0x1D4B5), (0x1D538, 0x1D550),
    (0x1D5B3, 0x1D5B3), (0x1D6A8, 0x1D755), (0x1D7CE, 0x1D7CF),
]  # fmt: skip
PRIMES = "′″"
NAMES = {1: "Quizgen Math", 3: "Quizgen Math Regular", 4: "Quizgen Math Regular", 6: "QuizgenMath-Regular"}
"""By their numbers in the font's table of names. A changed font may not go by the original's trademark."""


def keep_script_forms_of_primes_only(font):
    """A prime needs its form for superscripts. Those of other characters are only a little bolder, and double the file."""
    table, primes = font["GSUB"].table, {font.getBestCmap()[ord(prime)] for prime in PRIMES}
    features = [record.Feature for record in table.FeatureList.FeatureRecord if record.FeatureTag == "ssty"]
    for index in {index for feature in features for index in feature.LookupListIndex}:
        for lookup in table.LookupList.Lookup[index].SubTable:
            forms = getattr(lookup, "ExtSubTable", lookup)
            forms.alternates = {glyph: others for glyph, others in forms.alternates.items() if glyph in primes}


def cut(source):
    options = subset.Options(flavor="woff2", hinting=False, layout_features=["ssty", "dtls", "flac"])
    options.name_IDs = list(range(15))  # The copyright, the designers and the licence go into every page with the font.
    font = subset.load_font(source, options)
    keep_script_forms_of_primes_only(font)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[code for first, last in RANGES for code in range(first, last + 1)])
    subsetter.subset(font)
    for record in font["name"].names:
        record.string = NAMES.get(record.nameID, record.string)
    subset.save_font(font, MATH_FONT, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", help="the whole font")
    cut(parser.parse_args().source)
