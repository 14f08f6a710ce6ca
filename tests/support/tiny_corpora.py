"""Small model-written corpora that any recipe can learn, and tallies for worked examples."""

from itertools import product

import numpy as np
from scipy.sparse import csr_array

from tingfeng.trainer.features.class_counts import ClassCounts

THESAURUS = ["Ed03A01= 很棒 出色 优秀", "Ed03B01= 糟糕 差劲", "Ed03B02# 高级 低级", "Hj01A01= 取消 注销"]


def _rows(frames, words_of_label):
    return [
        (frame.format(word), label)
        for label, words in words_of_label.items()
        for frame, word in product(frames, words)
    ]


_OPINIONS = _rows(
    ["我觉得房间真{}！", "这家的服务太{}了", "早餐非常{}啊", "说实话位置挺{}的"],
    {"positive": ["很棒", "出色", "优秀", "舒服"], "negative": ["糟糕", "差劲", "恶心", "难受"]},
)
_FACTS = _rows(
    ["会议于{}在三楼举行。", "列车{}从北站出发。", "报告将在{}发布。", "展览{}开幕。"],
    {"neutral": ["周一", "周二", "三月", "五月"]},
)
_REQUESTS = _rows(
    ["帮我{}", "请问怎么{}", "我想{}", "麻烦{}一下"],
    {"bill": ["查询账单", "打印账单", "核对账单"], "cancel": ["取消套餐", "注销套餐", "退订套餐"]}
    | {"repair": ["维修宽带", "检查宽带", "恢复宽带"]},
)
CHINESE = {"sentiment": _OPINIONS + _FACTS, "intent": _REQUESTS}
ENGLISH = _rows(
    ["the room was {}", "what a {} meal", "i found the staff {} today", "this is a {} phone"],
    {"positive": ["great", "lovely", "superb", "fine"], "negative": ["awful", "dirty", "poor", "nasty"]},
)


def class_counts_of(*classes):
    """Each class is a list of messages, and a message is words with spaces between. Words are sorted."""
    messages = [message.split() for messages in classes for message in messages]
    words = sorted({word for message in messages for word in message})
    counts = np.array([[message.count(word) for word in words] for message in messages], np.float32)
    labels = np.repeat(np.arange(len(classes)), list(map(len, classes)))
    return ClassCounts(csr_array(counts), counts.sum(1).astype(np.int32), labels, len(classes), words)
