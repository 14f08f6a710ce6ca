"""Reading a text through its escapes and markup, while remembering where each character came from."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

KEYWORDS = ("&#", ";#", "\\u", "%2", "%3", "%4", "%e")

_INVISIBLE = r"\xad\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060-\u2069\u20e3\ufe00-\ufe0f\ufeff"
_ESCAPE = re.compile(
    r"""(?P<entity> &(?:amp;){0,4} (?: \#\d{1,7};? | \#x[\da-f]{1,6};? | [a-z]{2,8}\d?; | nbsp ))
      | (?P<json> \\{1,8}+ (?: ud[89ab][\da-f]{2}\\{1,8}+ud[c-f][\da-f]{2} | u[\da-f]{4} | [nrt"/] ))"""
    f"|[{_INVISIBLE}]++",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# These may be meant as they stand, as in 50%62345678, and a tag may hold a number of its own.
_AMBIGUOUS = re.compile(
    r"(?P<percent>%[0-7][\da-f]|%[cd][\da-f]%[\da-f]{2}|%e[\da-f](?:%[\da-f]{2}){2})|(?P<tag></?[a-z][^<>]{0,200}+>)",
    re.IGNORECASE | re.ASCII,
)
_EITHER = re.compile(f"{_ESCAPE.pattern}|{_AMBIGUOUS.pattern}", _ESCAPE.flags)
_ANY_START = re.compile(rf"[&\\%<{_INVISIBLE}]")


def readings(text: str) -> Iterator[tuple[str, Sequence[int]]]:
    """Each way to read a text, with the offset in `text` of each character and of the end."""
    if not _ANY_START.search(text):
        yield text, range(len(text) + 1)
        return
    yield _decoded(text, _ESCAPE)
    if _AMBIGUOUS.search(text):
        yield _decoded(text, _EITHER)


def _decoded(text: str, escapes: re.Pattern[str]) -> tuple[str, list[int]]:
    pieces, offsets, done = [], list[int](), 0
    for escape in escapes.finditer(text):
        character = _character(escape)
        if len(character) <= 1:
            pieces += [text[done : escape.start()], character]
            offsets += range(done, escape.start() + len(character))
            done = escape.end()
    return "".join(pieces) + text[done:], [*offsets, *range(done, len(text) + 1)]


def _character(escape: re.Match[str]) -> str:
    """Empty for what is invisible. An entity that HTML does not know comes back whole."""
    written = escape[0].lower()
    match escape.lastgroup:
        case "entity":
            return html.unescape(re.sub("&(?:amp;)+(?=.)", "&", written))
        case "json":
            return str(json.loads('"{}"'.format(re.sub(r"\\+", r"\\", written))))
        case "percent":
            return unquote(written)
        case "tag":
            return " "
    return ""
