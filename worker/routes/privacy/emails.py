"""E-mail addresses, written, spelt out or disguised."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, digits

from tingfeng.worker.routes.digits import CHINESE_DIGIT
from tingfeng.worker.routes.prefilter import keyword_pairs

_ALPHANUMERIC = ascii_lowercase + digits
_TOPS = "co cn io net org edu gov hk tw".split()
_PROVIDERS = "qq 163 126 139 sina sohu foxmail aliyun gmail hotmail outlook yahoo icloud".split()
KEYWORDS = [
    *keyword_pairs(_ALPHANUMERIC + "_", "@"),
    "@ ",
    *keyword_pairs(["@"], _PROVIDERS),
    *keyword_pairs([".", "。", "点", " . ", "点 "], _TOPS),
    *keyword_pairs(_PROVIDERS, ["com", " com"]),
    *("艾特", "小老鼠", "圈a", "at)", "at]", " dot ", "c o m", "at gmail", "at hotmail"),
]

_LETTER = rf"(?:[\da-zß-ɏ_-]|{CHINESE_DIGIT})"
_SPACE = r"[^\S\n]{0,2}+"
_LABEL = rf"(?:{_LETTER} (?={_LETTER})){{0,63}}+{_LETTER}{{1,63}}+"  # Whole, or spelt out letter by letter.
_SPOKEN_DOT = r"(?:点|dot\b|[(\[](?:dot|\.)[)\]])"
_DOT = rf"{_SPACE}(?:[.。]|{_SPOKEN_DOT}){_SPACE}"
_TOP = r"(?:c ?o ?m|c ?n|n ?e ?t|org|edu|gov|co|io|hk|tw|uk|de|fr|jp|ca|au)(?![a-z])"
_DOMAIN = rf"(?:{_LABEL}{_DOT}){{1,8}}{_TOP}"
_PROVIDER = rf"(?:{'|'.join(_PROVIDERS)})"
_FORMS = (
    r"(?<=\w)@(?:[\da-z-]{1,63}+\.){1,8}[a-z]{2,24}+",
    rf"(?:@|艾特|小老鼠|圈a|[(\[]at[)\]]){_SPACE}{_DOMAIN}",
    rf"(?<=[\da-z_])(?:@|艾特){_PROVIDER}(?![a-z])",
    rf" at (?=[\w ]{{1,63}}?{_SPOKEN_DOT}){_DOMAIN}",
    # A known provider needs little else: lilei#163.com, 123456789 qq.com.
    rf"(?:(?<=[\da-z_])(?: ?at ?|#)|(?<=\d) ?(?=[a-z])){_PROVIDER}(?:{_DOT}| )?{_TOP}",
    r" at (?:g|hot|fox)mail\b",
)
_AT_DOMAIN = re.compile(rf"(?:{'|'.join(_FORMS)})(?:\.(?:cn|hk|tw|uk)\b)?")
# "available at amazon.com" names a shop, so after a plain "at" the mailbox must look like one.
_MAILBOX_AT = re.compile(
    r"(?<![a-z\d._])(?=[a-z\d]*+(?:(?<=\d)|[._][a-z\d]))[a-z\d._]{3,64}+ at (?:[a-z\d-]{1,63}+\.){1,4}" + _TOP
)
# Matched backwards from the @. A name in Chinese has no clear start, so four characters are taken.
_MAILBOX_REVERSED = re.compile(
    rf"{_SPACE}(?:(?:{_LETTER}|[.+%'点]| tod | erocsrednu |线划下| (?={_LETTER}(?!{_LETTER})))+|\w{{1,4}})"
)
_MAX_MAILBOX = 64


def email_addresses(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each in a folded text."""
    for domain in _AT_DOMAIN.finditer(text):
        before = text[max(domain.start() - _MAX_MAILBOX, 0) : domain.start()]
        mailbox = _MAILBOX_REVERSED.match(before[::-1])
        yield domain.start() - (mailbox.end() if mailbox else 0), domain.end()
    if " at " in text:
        yield from (address.span() for address in _MAILBOX_AT.finditer(text))
