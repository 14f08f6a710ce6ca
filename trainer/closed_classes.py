"""Short model-written lists of the words that give the HMM's roles and sentence types, as folded."""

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
