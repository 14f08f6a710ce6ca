"""Texts that belong to no intent. Calibration counts every answer to them as wrong, and so learns to doubt
unfamiliar text even where the training data holds none. No classifier is fitted on them."""

from string import ascii_lowercase

import numpy as np

# Model-written remarks that nobody would bring to a help desk.
_OFF_TOPIC = """
the old oak behind the barn lost a branch in the storm|my grandmother kept bees for forty years
penguins huddle together to survive the winter|he painted the fence a dreadful shade of green
the referee should never have given that penalty|a sonnet has fourteen lines|the moon looks huge tonight
we hiked up the ridge and saw three deer|who was the last emperor of the western empire
why do cats sleep so much|i think the butler did it in the library|can a volcano erupt under the sea
she plays the cello in a small orchestra|how do i get my toddler to wear socks|i want to learn to juggle
the river froze and the children went skating|what is the best soil for roses|my knee hurts when it rains
do you believe in ghosts|please stop feeding the pigeons|there is a spider in the bath and i hate it
i need a poem about the sea for my sister|the dragon slept on a heap of gold|where do swallows go in autumn
is it true that bats are blind|my neighbour snores like a tractor|how many moons does jupiter have
help me name my new goldfish|the museum has a whole room of clocks|i have never been able to whistle
why did the knight refuse the quest|can you knit a scarf in one evening|what happened to the dinosaurs
后院那棵老槐树昨晚被风刮断了一根枝|我奶奶养了四十年的蜜蜂|企鹅冬天挤在一起取暖|他把篱笆刷成了绿色
那个点球根本就不该判|律诗一共有八句|今晚的月亮真圆啊|我们爬到山顶看见了三只鹿|唐朝最后一个皇帝是谁
猫为什么一天到晚都在睡觉|我觉得凶手就是那个管家|海底的火山会不会喷发|她在乐团里拉大提琴
孩子不肯穿袜子怎么办|我想学变魔术|河面结冰了小孩都去滑冰|月季用什么土种比较好|一到下雨天我膝盖就疼
你相信世界上有鬼吗|别再喂那些鸽子了|浴缸里有只蜘蛛吓死我了|帮我写一首关于大海的诗|巨龙趴在金山上睡着了
燕子秋天飞到哪里去|蝙蝠真的看不见东西吗|隔壁大爷打呼噜跟拖拉机似的|木星有多少颗卫星|给我的金鱼起个名字吧
博物馆里有一屋子的钟|我从小就不会吹口哨|孙悟空为什么要大闹天宫|一个晚上能织完一条围巾吗|恐龙是怎么灭绝的
"""
_GIBBERISH = 40
_HAN = range(0x4E00, 0x9FA6)


def off_topic_texts(texts: list[str], seed: int) -> list[str]:
    """Off-topic remarks, and gibberish: random letters and characters around a scrap of real text."""
    random = np.random.default_rng(seed)
    off_topic = _OFF_TOPIC.strip().replace("\n", "|").split("|")
    for row in random.integers(len(texts), size=_GIBBERISH).tolist():
        length = int(random.integers(2, 9))
        if texts[row].isascii():
            noise = [
                "".join(random.choice(list(ascii_lowercase), random.integers(2, 8))) for _ in range(length)
            ]
            off_topic.append(" ".join([*noise, random.choice(texts[row].split() or [""])]))
        else:
            noise = [chr(code) for code in random.integers(_HAN.start, _HAN.stop, length)]
            off_topic.append("".join(random.permutation([*noise, *random.choice(list(texts[row]), 3)])))
    return off_topic
