"""Compile the kernels once before the tests, instead of in every test process and worker at the same time."""

import tingfeng
from tests.support.tiny_corpora import CHINESE

if __name__ == "__main__":
    texts, labels = zip(*CHINESE["sentiment"], strict=True)
    tingfeng.train(texts, labels, task="sentiment").classify(texts, explain=True)
    tingfeng.load("starter:sentiment").classify(texts, explain=True)
