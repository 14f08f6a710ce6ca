"""The subjectivity gate as Liu, Xun, Fei and Zhu (2016) have it: the HMM alone, with no score of terms.

Their paper stops at subjectivity, so the cascade labels what passes. trainer/gate/hmm.py fits the HMM.
"""

from dataclasses import replace

from tingfeng.trainer.papers.cascade import CASCADE
from tingfeng.trainer.recipes import RECALL_ALONE

HMM = replace(CASCADE, name="hmm", gate_scores_terms=False, opinion_recall=RECALL_ALONE)
