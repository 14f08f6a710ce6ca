"""Whether a watch word is plainly denied. In doubt it is not: a missed alert costs more than a spare one."""

import re
from enum import Enum, auto

_REACH = 60
"""How many characters on each side of the word are read."""

_ZH_NOT = "(?:不是|[并並]非|[没沒]有?|不|[别別]|未|[无無][需须須意]?)"
_ZH_HELPER = (
    "(?:要|想|[会會]|用(?![过過])|必|需要|打算|[准準][备備]|[说說]|去|再|在|有|真的?"
    "|[发發]生|出[现現]|[过過]|[来來])"
)
_EN_NOT = r"(?:\b(?:not|no|never|without|dont|didnt|wont)|n['’]t)"
_EN_HELPER = (
    "(?:want|wish|need|intend|plan|mean|going|trying|calling|looking|here|to|make|making|file|an?|any)"
)
_HAS_NOT = re.compile("[不非没沒别別未无無]|n[o'’t]|never|without")
_DENIAL = re.compile(rf"(?:{_ZH_NOT}{_ZH_HELPER}{{0,3}}|{_EN_NOT}(?: {_EN_HELPER}){{0,4}} )\Z")

# What stands right before the denial and undoes it.
_UNDONE_BEFORE = re.compile(
    r"""(?: 不[得能可是会會]?|不可能|[没沒]有?              # 不得不投诉
          | 要|是|有|[会會]|想|用                          # 要不要投诉, 是不是起火, 要不投诉吧
          | [还還]|仍然?|一直|始[终終]|[迟遲]|再|就|居然|竟然  # 还没退款: the lack is the grievance
          | 什[么麼]|怎[么麼]|啥|咋|差[点點][儿兒]?         # 为什么不退款, 差点没爆炸
          | 半天也|[现現]在[也都]                          # 说了半天也不退款
          | \bca|\bcan|\bcould                           # I can't cancel
        )[ ]?\Z
        | \b(?:why|if|unless|still|they|you)\b[^,.;!?\n]*\Z
        | (?:[难難]道|如果|要是).{0,6}\Z""",
    re.VERBOSE,
)
_UNDONE_AFTER = re.compile(
    r"[^,.;!?，。；！\n]{0,6}?(?:[吗嗎？]|不行|不可|才怪|的[话話]|就(?![是想问問]))|\?| yet\b"
)
# Words that only look like a denial.
_LOOKALIKE = re.compile(
    r"(?:[特分个個区區级級性告识識类類]别|[特分個區級性告識類]別|[沉淹埋][没沒]|未[来來])"
)
# In 放着不用起火了 it is the use that is denied.
_UNUSED = re.compile(r"(?:[没沒]有?在?|[^\W我你您也就那]不在?)用\Z")
_SPACING = re.compile(r"(?<=[^\x00-\x7f])[^\S\n]+|[^\S\n](?=[^\x00-\x7f]|[^\S\n])")

# Only the speaker can deny an intention: 商家不打算退款 is a grievance.
_ZH_ADVERBS = "(?:也|[并並]|真的?|其[实實]|倒|又|可|今天|[这這]次|[暂暫][时時]|根本|打[电電][话話]){0,3}"
_INTENTION = re.compile(
    rf"""(?: (?:\A|\W|我[们們]?) {_ZH_ADVERBS} (?:不是|[并並]非) (?:想?要|想|[来來]|[说說]要|打算|[为為]了)
           | (?:\A|\n|我[们們]?) {_ZH_ADVERBS} (?:(?:不|[没沒]有?)(?:想要?|打算|[准準][备備]|需要)|[无無]意)
           | 我[们們]? {_ZH_ADVERBS} (?:不[会會要是]?|[没沒]有?[说說]?要)
         ) [去来來]? \Z
       | \b(?:i|we) (?:['’]m|['’]re|m|[ ]am|[ ]are|[ ]really)? [ ] (?:(?:do|did)[ ]?n['’o]?t|not|never)
         [ ] (?:want|wish|need|intend|plan|mean|going|trying|calling|looking|here)
         (?:[ ]{_EN_HELPER}){{0,3}} [ ]\Z""",
    re.VERBOSE,
)
_RELUCTANTLY = re.compile(r"[^.!?。！？\n]{0,12}?(?:但|可是|不[过過]|[无無]奈|\bbut\b)")


class Denial(Enum):
    FACT = auto()
    """没有起火, no refund. This may be the very complaint."""
    INTENTION = auto()
    """我不是要投诉."""


def denial_of(text: str, start: int, end: int) -> Denial | None:
    """How the word at `[start:end]` is denied. It is not in 不得不投诉 and 再不解决我就投诉."""
    before = text[max(start - _REACH, 0) : start + 1].lower()
    if not _HAS_NOT.search(before):
        return None
    # Speech recognition may put a space after each character.
    before, after = _SPACING.sub("", before)[:-1], _SPACING.sub("", text[end - 1 : end + _REACH].lower())[1:]
    denial = _DENIAL.search(before)
    if (
        not denial
        or _LOOKALIKE.search(before, max(denial.start() - 1, 0))
        or _UNDONE_BEFORE.search(before, 0, denial.start())
        or _UNDONE_AFTER.match(after)
        or _UNUSED.search(before)
    ):
        return None
    return Denial.INTENTION if _INTENTION.search(before) and not _RELUCTANTLY.match(after) else Denial.FACT
