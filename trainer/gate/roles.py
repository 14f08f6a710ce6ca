"""Role tags for the HMM. No role-tagged corpus is public, so they are derived from words in context."""

from collections.abc import Sequence

from tingfeng.models.stages.hmm import Role
from tingfeng.trainer.features.words import Word

PRONOUNS = frozenset(
    """我 我们 咱 咱们 俺 本人 偶 你 你们 您 亲
    i i'm i've i'd i'll me my mine myself we we're we've us our you you're you've you'll your yours""".split()
)
INDICATIVE_VERBS = frozenset(
    """觉得 感觉 认为 以为 希望 相信 怀疑 估计 建议 推荐 期待 担心 想 值得 应该
    感到 发现 后悔 看来 恐怕
    think thought feel feels felt believe guess hope wish doubt seem seems seemed recommend expect expected
    suppose wonder should""".split()
)
INDICATIVE_ADVERBS = frozenset(
    """很 太 真 挺 蛮 超 超级 非常 特别 十分 相当 最 更 比较 有点 有些 实在 真是 真的 简直
    居然 竟然 果然 根本 绝对
    幸好 可惜 难道 到底 总算 终于 再也 多么 这么 那么
    very so too really quite rather pretty extremely totally absolutely truly definitely simply honestly
    hardly barely unfortunately surprisingly""".split()
)
NEGATORS = frozenset(
    """不 没 没有 无 未 别 非 不是 不要 不会 不能
    no not never nor none nothing without cannot can't don't doesn't didn't isn't wasn't aren't
    won't""".split()
)
INDICATIVE_PUNCTUATION = frozenset("!?~…")
QUESTION_OR_EXCLAMATION = frozenset("? ! 吗 呢 啊 呀 啦 哇 难道 怎么 为什么 凭什么 why wow".split())
IMPERATIVE = frozenset("请 请勿 切勿 禁止 严禁 务必 please kindly".split())

ROLE_WORDS = (
    PRONOUNS
    | INDICATIVE_VERBS
    | INDICATIVE_ADVERBS
    | NEGATORS
    | INDICATIVE_PUNCTUATION
    | QUESTION_OR_EXCLAMATION
    | IMPERATIVE
)
"""No stop-word list removes these."""


def role_of(sentence: Sequence[Word], place: int, *, leans_subjective: bool, polar: bool) -> Role:
    """The role of a word, given whether χ² calls it subjective and whether it carries a polarity."""
    word, tag = sentence[place]
    after_adverb = place > 0 and sentence[place - 1].text in INDICATIVE_ADVERBS
    before_predicate = place + 1 < len(sentence) and sentence[place + 1].tag[0] in "av"
    if word in PRONOUNS:
        return Role.PRONOUN
    if tag == "w":
        indicative = word in INDICATIVE_PUNCTUATION
        return Role.INDICATIVE_PUNCTUATION if indicative else Role.OBJECTIVE_WORD
    if word in INDICATIVE_ADVERBS:
        return Role.INDICATIVE_ADVERB
    # 好 is an adverb in 好喜欢; 中国 is an adjective in 很中国.
    if tag[0] == "a" and len(word) == 1 and before_predicate and not after_adverb:
        return Role.INDICATIVE_ADVERB
    if after_adverb and word not in NEGATORS:
        return Role.SENTIMENT_WORD if polar else Role.ADJECTIVE
    if word in INDICATIVE_VERBS:
        return Role.INDICATIVE_VERB
    if not leans_subjective:
        return Role.OBJECTIVE_WORD
    if tag[0] == "d" or (tag == "eng" and word.endswith("ly")):
        return Role.INDICATIVE_ADVERB
    if not polar and tag[0] == "v":
        return Role.INDICATIVE_VERB
    # As in the paper, a word that leans subjective always takes a subjective role. English has no tags.
    return Role.ADJECTIVE if not polar and (tag[0] in "az" or tag == "eng") else Role.SENTIMENT_WORD
