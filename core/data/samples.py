"""The samples that ship with the package. `sample_tables.py` reads them."""

from dataclasses import dataclass

SEGMENTS = {
    "top": "02356789",
    "upper right": "01234789",
    "lower right": "013456789",
    "bottom": "0235689",
    "lower left": "0268",
    "upper left": "045689",
    "middle": "2345689",
}
"""A display's seven segments, and the digits that light each."""

PIXELS = [(row, column) for row in range(4, 8) for column in range(1, 7)]
"""The central pixels of a digit's bottom half."""

INKED_FROM = 8  # of 16 grey levels

WEEK = 7
HELD_OUT_YEAR = 2015


@dataclass(frozen=True)
class Sample:
    """`question` says what is asked of a row. On the held-out `row`, greedy search goes wrong."""

    about: str
    question: str
    row: int | None = None


SAMPLES = {
    "rain": Sample(
        "Seattle’s weather from 2012 to 2015, and on which of the next seven days it rained.",
        question="From today’s weather in Seattle, will it rain on each of the next seven days?",
        row=1429,
    ),
    "xor": Sample(
        "OR, AND and XOR of two bits.",
        question="From two bits, what are their OR, AND and XOR?",
    ),
    "yeast": Sample(
        "The 14 functional classes of yeast genes, one of the paper’s data sets.",
        question="From measurements of a yeast gene, which of 14 functions does it have?",
        row=1247,
    ),
    "solar-flare": Sample(
        "How many flares of three classes a region of the sun gives in a day.",
        question="From the look of a sunspot, how many flares of class C, M and X will it give?",
        row=69,
    ),
    "digit-segments": Sample(
        "From the top half of a handwritten digit, which of a display’s seven segments are lit.",
        question="From the top half of a handwritten digit, which digit should the display show?",
        row=1731,
    ),
    "digit-pixels": Sample(
        "From the top half of a handwritten digit, the 24 central pixels of its bottom half.",
        question="From the top half of a handwritten digit, what does its bottom half look like?",
        row=1711,
    ),
}
