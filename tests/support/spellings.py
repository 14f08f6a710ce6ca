"""Generating phone, card and id numbers, and the ways to write and say them."""

from itertools import groupby, pairwise

from hypothesis import strategies as st

SCRIPTS = [
    "0123456789",
    "０１２３４５６７８９",
    "零幺二三四五六七八九",
    "〇一二三四五六七八九",
    "零壹贰叁肆伍陆柒捌玖",
    "⓪①②③④⑤⑥⑦⑧⑨",
    [f"{digit}\ufe0f\u20e3" for digit in range(10)],
    [f"&#{ord('0') + digit};" for digit in range(10)],
    [f"\\u003{digit}" for digit in range(10)],
    [f" {name} " for name in "oh one two three four five six seven eight nine".split()],
]
GAPS = ["", " ", "-", ".", "，", "、", "/", "\u3000", "\u200b", "&nbsp;", "<br>", "嗯", "然后", "\n", "[SEP]"]
GAPS += ["\n客服：对\n客户：", " - ", "_", "😀"]


def digits(count):
    return st.text("0123456789", min_size=count, max_size=count)


def joined(*parts):
    return st.tuples(*(st.sampled_from(p.split()) if isinstance(p, str) else p for p in parts)).map("".join)


def with_check_digit(number):
    doubled = (int(digit) * (2 - place % 2) for place, digit in enumerate(reversed(number)))
    return number + str(-sum(value // 10 + value % 10 for value in doubled) % 10)


def grouped(numbers, *sizes):
    cuts = [sum(sizes[:count]) for count in range(len(sizes) + 1)]
    return numbers.map(lambda number: [number[start:end] for start, end in pairwise(cuts)])


BIRTH_DATES = st.dates().map(lambda date: f"{1930 + date.year % 90}{date:%m%d}")
NUMBERS = st.one_of(
    grouped(joined("13 14 15 16 17 18 19", digits(9)), 3, 4, 4),
    grouped(joined("010 021 028", "2 5 6 8", digits(7)), 3, 4, 4),
    grouped(joined("212 415 907", "2 5 9", digits(6)), 3, 3, 4),
    grouped(joined("62 81 41 55", digits(13)).map(with_check_digit), 4, 4, 4, 4),
    grouped(joined("62", digits(16)).map(with_check_digit), 4, 4, 4, 4, 3),
    grouped(joined("36 38", digits(11)).map(with_check_digit), 4, 6, 4),
    grouped(joined("11 31 44 65", digits(4), BIRTH_DATES, digits(4)), 6, 8, 4),
)
"""Each as its usual groups of digits."""


@st.composite
def spellings(draw, groups):
    scripts = draw(st.lists(st.sampled_from(SCRIPTS), min_size=1, max_size=2))
    gap, is_counted = draw(st.sampled_from(GAPS)), draw(st.booleans())
    if draw(st.booleans()):
        groups = list("".join(groups))

    def spelt(group):
        script = draw(st.sampled_from(scripts))
        runs = [(script[int(digit)], len(list(run))) for digit, run in groupby(group)]
        if is_counted and script in SCRIPTS[2:5]:
            return "".join(
                name * count if count < 3 else f"{SCRIPTS[3][count]}个{name}" for name, count in runs
            )
        if is_counted and script is SCRIPTS[-1]:
            return "".join({2: f" double{name}", 3: f" triple{name}"}.get(n, name * n) for name, n in runs)
        return "".join(name * count for name, count in runs)

    return gap.join(map(spelt, groups))


def has_digit(text):
    return any(name.strip() in text for script in SCRIPTS for name in script)
