"""Which of a text's numbers are personal. A long one is, unless it is plainly something else."""

import re
from collections.abc import Iterator

from tingfeng.worker.routes.privacy.digit_groups import Group, digit_groups
from tingfeng.worker.routes.privacy.number_shapes import (
    NUMBER_DIGITS,
    is_card,
    is_exclamation_or_date,
    is_list,
    is_long,
    known_shapes,
)

PIECE_DIGITS = 3
"""A turn of a call may hold just a piece of a number."""

_RUN = re.compile(r"\d(?:[-.,]?\d)*+")
# Carriers, government lines, banks and emergencies, perhaps said twice or followed by a key to press.
_PUBLIC = re.compile(r"(?:100(?:86|10|00)(?:11|0)?|12[35]\d\d|9[56]\d{3}|11[0249]|12[02])+[12]?")
_DECIMAL = re.compile(r"(?<![\d.])(?:\d{1,9}\.\d\d?|\d\.\d{1,6}|\d{1,3}(?:,\d{3})+\.\d\d)(?![\d.])")
_AMOUNT = re.compile(r"(?:\d{1,3}(?:,\d{3}){1,4}|[1-9]\d{0,8}|0)(?:\.\d{1,6})?")
_FIRST_AMOUNT = re.compile(rf"\A{_AMOUNT.pattern}(?!\d)")
_LAST_AMOUNT = re.compile(rf"(?<!\d){_AMOUNT.pattern}\Z")
_PERSONAL_CUE = re.compile(
    r"(?:电话|座机|号码|手机号|联系|致电|拨打?|回电|打给|传真|尾[号数]|[卡账帐证]号|身份证|银行卡|[前后间]面?[三四34]位"
    r"|\b(?:tel|(?:tele)?phone(?= ?[:#n])|call(?![-_])|dial|text"
    r"|reach|contact|fax|cell|number|card|account|ssn)\b)"
    r"[^\d,。;!]{0,12}\Z|\+ ?\Z",
    re.ASCII,
)
_ORDER_CUE = re.compile(
    r"(?:单号|订单|单编号|流水号|发票号|[型货批]号|编号|版本|\b(?:order|tracking|invoice|ticket|serial|version)\b)"
    r"(?:[号是为 :#.\"]|编号|number|no|id|is){0,6}\Z",
    re.ASCII,
)
_MONEY = re.compile(
    r"[扣充交缴付花费钱价欠退剩收赔返省涨买卖办]|活动|套餐|余额|金额|月租|流量|额度|积分|优惠|工资|档|代码"
    r"|\b(?:pa[iy]|charg|bill|cost|pric|fee|amount|balance|plan|refund|spen[dt]|owe"
    r"|transfer|deposit|error|since|year)"
)
_CURRENCY = re.compile(" ?(?:[元块万亿]|rmb|usd|yuan|dollar|pound|euro)")
_ENDS_IN_MOBILE = re.compile(r"1[3-9]\d{9}\Z")
_MOBILE_START = re.compile("幺[三四五六七八九][零幺一二三四五六七八九]")
_AMOUNT_DIGITS = 9
_CONTEXT = 32
_MONEY_CONTEXT = 16


def personal_numbers(text: str, *, calls: bool) -> Iterator[tuple[int, int]]:
    """The start and end of each group of digits to hide in a folded text."""
    groups = list(digit_groups(text))
    outline = "".join(group.gap + group.digits for group in groups)
    owners = [number for number, group in enumerate(groups) for _ in group.gap + group.digits]
    in_pieces = calls or bool(_MOBILE_START.search(text))
    hidden = {number for start, end in known_shapes(outline) for number in owners[start:end]}
    for run in _RUN.finditer(outline):
        if len(run[0]) >= (PIECE_DIGITS if in_pieces else NUMBER_DIGITS):
            first, last = owners[run.start()], owners[run.end() - 1]
            if _is_personal(text, groups[first : last + 1], groups[last + 1].gap == "u", in_pieces):
                hidden.update(range(first, last + 1))
    for number in hidden:
        group, following = groups[number], groups[number + 1]
        # The lengths of English names would give their digits away, so the spaces between them go too.
        is_joined = group.is_spoken and number + 1 in hidden and text[group.end - 1].isascii()
        yield group.start, following.start if is_joined and following.start - group.end <= 2 else group.end


def _is_personal(text: str, run: list[Group], has_unit: bool, in_pieces: bool) -> bool:
    digits = "".join(group.digits for group in run)
    if len(run[-1].digits) >= NUMBER_DIGITS and not digits.endswith("00"):
        # Only sums of money are this exact. Another unit is more likely the start of the next word.
        has_unit = has_unit and bool(_CURRENCY.match(text, run[-1].end))
    outline = "".join(group.gap + group.digits for group in run).removeprefix(run[0].gap)
    if len(digits) < PIECE_DIGITS or _PUBLIC.fullmatch(digits):
        return False
    before = text[max(run[0].start - _CONTEXT, 0) : run[0].start]
    is_order = _ORDER_CUE.search(before)
    is_cued = not is_order and _PERSONAL_CUE.search(before)
    # Nobody says an amount digit by digit, and speech recognition drops and doubles digits.
    is_spelt = sum(len(g.digits) for g in run if g.is_spoken) >= PIECE_DIGITS
    is_amount = has_unit and _AMOUNT.fullmatch(outline)
    if len(digits) >= NUMBER_DIGITS and (is_spelt or (is_cued and not is_amount)):
        return True
    if not is_spelt and is_exclamation_or_date(outline):
        return False
    if is_card(digits):
        return True
    if is_order and not is_spelt:
        return bool(_ENDS_IN_MOBILE.search(digits))
    # A word such as 个 may follow a phone number by chance, and must not cut it short.
    if is_amount or (has_unit and (len(digits) <= _AMOUNT_DIGITS or _DECIMAL.search(outline))):
        outline = _LAST_AMOUNT.sub("", outline, 1)
    if before.rstrip().endswith(tuple("$¥€£")):
        outline = _FIRST_AMOUNT.sub("", outline, 1)
    parts = [part.strip("-.,") for part in _DECIMAL.split(outline)]
    if any(map(is_long, parts)):
        return True
    pieces = [part for part in parts if len(part) >= PIECE_DIGITS and not is_list(part)]
    return in_pieces and bool(pieces) and bool(is_spelt or is_cued or _is_piece(text, run, pieces))


def _is_piece(text: str, run: list[Group], outlines: list[str]) -> bool:
    """Of written digits in a call: they are, unless they read as an amount."""
    groups = [group for outline in outlines for group in re.findall(r"\d{3,}|\d(?:\W\d\b){2,}", outline)]
    before = text[max(run[0].start - _MONEY_CONTEXT, 0) : run[0].start].rpartition("\n")[2]
    after = text[run[-1].end : run[-1].end + _MONEY_CONTEXT].partition("\n")[0]
    if any(group[0] == "0" for group in groups):
        return True
    is_round = len(before + after) > 6 and all(group.endswith("00") for group in groups)
    return bool(groups) and not is_round and not _MONEY.search(f"{before} {after}")
