"""A repost is judged by what its author added, and by the post that it quotes only if they added nothing."""

from tingfeng.models.arrays import Codes
from tingfeng.models.kernel import inline, subroutine
from tingfeng.models.scanner.alphabet import DIGIT, IDEOGRAPH, INVISIBLE, LETTER, LINE_BREAK, SPACE
from tingfeng.models.scanner.lexing import (
    AT,
    COLON,
    blank,
    code_at,
    kind_at,
    listed,
    listed_end,
    name_end,
    spellings,
    starts_link,
)

_QUOTE, _SLASH = map(ord, ">/")
_BEFORE_A_NAME = spellings("// rt")
# As Weibo's crawlers lay a repost out.
_OWN_HEADING, _AUTHOR_HEADING = spellings("转发理由:"), spellings("原始用户:")
_QUOTED_HEADING = spellings("转发内容: 原微博内容: 原微博:")
_FILLERS = spellings("转发微博 转发动态 快转微博 转发 回复 转 repost")
"""What the platform, or habit, writes for an author who has nothing to add."""


@subroutine
def blank_quoted(text: Codes, size: int) -> None:
    """Leave only the first part of a chain of reposts that says something."""
    start = listed_end(text, 0, _OWN_HEADING)
    end, following = _next_quotation(text, start)
    while following < size and not _says_something(text, start, end):
        start = following
        end, following = _next_quotation(text, start)
    blank(text, 0, start, SPACE)
    blank(text, end, size, SPACE)
    _blank_quoted_lines(text, start, end)


@subroutine
def _next_quotation(text: Codes, position: int) -> tuple[int, int]:
    """Where the next mark of a quoted post starts and ends; both are the text's end if there is none."""
    while kind_at(text, position) != INVISIBLE:
        code, end = code_at(text, position), position
        if code == _SLASH or (code == ord("r") and (position == 0 or kind_at(text, position - 1) != LETTER)):
            end = _author_end(text, position)
        elif code in (ord("转"), ord("原")):
            end = listed_end(text, position, _QUOTED_HEADING)
            if listed(text, position, _AUTHOR_HEADING) >= 0:
                end = name_end(text, _after_spaces(text, listed_end(text, position, _AUTHOR_HEADING)))
        if end > position:
            return position, end
        position += 1
    return position, position


@subroutine
def _author_end(text: Codes, position: int) -> int:
    """Of //@name: or RT @name:."""
    at = _after_spaces(text, listed_end(text, position, _BEFORE_A_NAME))
    if code_at(text, at) != AT:
        return position
    colon = _after_spaces(text, name_end(text, at + 1))
    # Without a colon, the name cannot be told from the words after it.
    return colon + 1 if code_at(text, colon) == COLON else at


@inline
def _after_spaces(text: Codes, position: int) -> int:
    while kind_at(text, position) == SPACE:
        position += 1
    return position


@subroutine
def _says_something(text: Codes, position: int, end: int) -> bool:
    while position < end:
        if code_at(text, position) == AT:
            name = name_end(text, position + 1)
            if name - position > 12 and kind_at(text, name - 1) == IDEOGRAPH:
                return True  # It may run on into a remark.
            position = name
        elif starts_link(text, position):
            while position < end and kind_at(text, position) not in (SPACE, LINE_BREAK, IDEOGRAPH):
                position += 1
        elif listed(text, position, _FILLERS) >= 0:
            position = listed_end(text, position, _FILLERS)
        elif kind_at(text, position) >= DIGIT or code_at(text, position) == ord("?"):
            return True
        else:
            position += 1
    return False


@subroutine
def _blank_quoted_lines(text: Codes, start: int, end: int) -> None:
    """Forums and e-mail quote with > at the start of a line, and the reply follows."""
    answered = False
    for line in range(end - 1, start - 1, -1):
        if line == start or kind_at(text, line - 1) == LINE_BREAK:
            after = kind_at(text, line + 1)
            if not (code_at(text, line) == _QUOTE and after in (SPACE, LETTER, IDEOGRAPH)):
                answered = answered or (line > start and _says_something(text, line, end))
            elif answered:
                blank(text, line, end, LINE_BREAK)
            end = line
