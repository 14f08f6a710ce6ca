"""What a number's shape says about it.

An outline is a text's groups of digits, each led by the mark of its gap: see `Group`.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

NUMBER_DIGITS = 7

_NEXT = r"(?:[-.,;]?\d)"
_MARK = "[-.,]?"
_BIRTH = rf"{_MARK}\d{_MARK}\d{_MARK}[01]{_MARK}\d{_MARK}[0-3]{_MARK}\d"
_SHAPES = rf"""
    (?<!\d) (?: (?!1[6-9]\d{{11}}(?!\d)) (?:0{{0,2}}86{_MARK}|0)? 1[-.,;]?[3-9]{_NEXT}{{9}}  # mobile
              | [1-8]\d{{5}} {_BIRTH} {_NEXT}{{3}}                                        # old ID card
              | \d{{3}}[-.]\d{{3}}[-.]\d{{4}} | \d{{3}}-\d\d-\d{{4}}                      # US phone or SSN
              | 0[1-9]\d{{1,3}}[-.]?\d{{3,4}}[-.]?\d{{3,4}} ) (?!\d)               # trunk prefix
    | [1-9]{_NEXT}{{5}} {_MARK}(?:1{_MARK}9|2{_MARK}0) {_BIRTH} {_NEXT}{{3,4}}            # ID card"""
# In a text, words may stand between the usual groups: 前面138中间0000后面0000.
_IN_TEXT = re.compile(
    rf"""{_SHAPES}
    | (?<!\d) (?<!\d[-.]) (?: 1[3-9]\d [-.,;~]? (?:\d[-.,]?){{3}}\d [-.,;~]? (?:\d[-.,]?){{3}}\d
                            | (?P<card> \d{{4}} (?:[-,;~]\d{{4}}){{3}} (?:[-,;~]\d{{3}})? )
                            | [1-8]\d{{5}} [;~] (?:19|20)\d\d[01]\d[0-3]\d [;~] \d{{3,4}}
                            | [2-9]\d\d ~ [2-9]\d\d [-.,~] \d{{4}} ) (?![\du])""",
    re.VERBOSE,
)
_IN_ID = re.compile(
    rf"""{_SHAPES}
    | (?<!\d) (?: (?:[3-69]|2[2-7](?!\d{{15}})|81)(?:-?\d){{14}} | 3[0689](?:-?\d){{12}}(?!\d)  # bank card
                | 1?[2-9]\d\d[2-9]\d{{6}}(?!\d)                                          # US phone
                | (?=\d{{20}}) \d*? 1[3-9]\d{{9}} | (?:\+|00(?=8[568]|44|1[2-9]\d{{9}}))\d(?:[-.]?\d){{9}} )
    | (?<!\d) (?!1[6-9]\d{{11}}(?!\d)) \d*? 1[3-9]\d{{9}}(?!\d)  # mobile ending an id""",
    re.VERBOSE,
)
_NO_SEPARATORS = str.maketrans("", "", "-_./:")
_EXCLAMATION = re.compile(r"(\d)\1{4,}|2+3{4,}|[1-9]\d?0{5,}|(?:520|1314|521){2,}")
_YEAR = r"(?:19[5-9]|20[0-4])\d"
_STAMP = re.compile(rf"{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?|1[6-9]\d{{11}}")
_LOCAL = re.compile(
    rf"(?!{_YEAR},)[2-9]\d{{2,3}}[-.,]\d{{4}}|[2-9]\d\d?(?:-\d{{2,3}}){{2,3}}|0\d(?:[-.]\d\d){{4}}"
)
_GROUPED_DIGITS = 9
_THOUSANDS_OR_SCORES = re.compile(r"[1-9]\d{0,2}(?:,\d{3}){1,2}|\d-\d(?:,\d-\d){1,4}")
_ROUND = re.compile(rf"[1-9]\d?\d?(?:00|99)|[1-9]\d?[089]|{_YEAR}")
_PRICE = re.compile(rf"{_ROUND.pattern}|[1-9]\d\d?(?:[589]0|[89]8)")


def id_has_number(id_: str) -> bool:
    """Ids are long numbers by nature, so in them only the known shapes count."""
    return bool(_IN_ID.search(id_) or _IN_ID.search(id_.translate(_NO_SEPARATORS)))


def known_shapes(outline: str) -> Iterator[tuple[int, int]]:
    """Where an outline has a phone, card or id number that no context can excuse."""
    for shape in _IN_TEXT.finditer(outline):
        if not shape["card"] or is_card(re.sub(r"\D", "", shape["card"])):
            yield shape.span()


def is_exclamation_or_date(outline: str) -> bool:
    """66666666, 23333333, 20240115."""
    return bool(_EXCLAMATION.fullmatch(re.sub(r"\D", "", outline)) or _STAMP.fullmatch(outline))


def is_long(outline: str) -> bool:
    groups = re.findall(r"\d+", outline)
    size, longest = sum(map(len, groups)), max(groups, key=len, default="")
    if len(longest) >= NUMBER_DIGITS:
        return sum(len(group) for group in dropwhile(_STAMP.fullmatch, groups)) >= NUMBER_DIGITS
    if size < NUMBER_DIGITS or is_list(outline):
        return False
    # Scores and days come in ones and twos.
    return bool(
        len(longest) == 1 or (size >= _GROUPED_DIGITS and len(longest) > 2) or _LOCAL.fullmatch(outline)
    )


def is_list(outline: str) -> bool:
    """Prices, sizes, years or scores: 139、159、199, 800-1000, 2000-100, 1,250,000."""
    groups = re.findall(r"\d+", outline)
    if len(groups) < 2 or any(len(group) > 5 for group in groups):
        return False
    if _THOUSANDS_OR_SCORES.fullmatch(outline):
        return True
    values = list(map(int, groups))
    is_ordered = values == sorted(set(values)) or max(values) < 1000
    if len(groups) == 2:
        return all(map(_ROUND.fullmatch, groups)) and (is_ordered or values[1] < 1000)
    is_series = all(low < high <= low + 10 for low, high in pairwise(values))
    return is_series or (is_ordered and all(map(_PRICE.fullmatch, groups)))


def is_card(digits: str) -> bool:
    """By its length, its first digit and Luhn's checksum."""
    if not 13 <= len(digits) <= 19 or digits[0] in "017":
        return False
    return sum(sum(divmod(int(digit) << place % 2, 10)) for place, digit in enumerate(digits[::-1])) % 10 == 0
