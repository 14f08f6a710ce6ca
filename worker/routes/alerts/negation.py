"""Whether a watch word is plainly denied. In doubt it is not: a missed alert costs more than a spare one."""

import re

_REACH = 60
"""How many characters on each side of the word are read."""

_ZH_NOT = "(?:不是|[并並]非|[没沒]有?|不|[别別]|未|[无無][需须須意]?)"
_ZH_HELPER = (
    "(?:要|想|[会會]|用|必|需要|打算|[准準][备備]|[说說]|去|再|在|有|真的?|[发發]生|出[现現]|[过過]|[来來])"
)
_EN_NOT = r"(?:\b(?:not|no|never|without|dont|didnt|wont)|n['’]t)"
_EN_HELPER = (
    "(?:want|wish|need|intend|plan|mean|going|trying|calling|looking|here|to|make|making|file|an?|any)"
)
_DENIAL = re.compile(rf"(?:{_ZH_NOT}(?: ?{_ZH_HELPER}){{0,3}} ?|{_EN_NOT}(?: {_EN_HELPER}){{0,4}} )\Z")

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


def is_negated(text: str, start: int, end: int) -> bool:
    """True for the word at `[start:end]` in 我不是要投诉, false in 不得不投诉 and 再不解决我就投诉."""
    before = text[max(start - _REACH, 0) : start].lower()
    denial = _DENIAL.search(before)
    return bool(
        denial
        and not _LOOKALIKE.search(before, max(denial.start() - 1, 0))
        and not _UNDONE_BEFORE.search(before, 0, denial.start())
        and not _UNDONE_AFTER.match(text, end, end + _REACH)
    )
