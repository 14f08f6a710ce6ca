"""Role tags for the HMM. No role-tagged corpus is public, so they are derived from words in context."""

from collections.abc import Sequence

from tingfeng.models.hmm import Role
from tingfeng.trainer import closed_classes
from tingfeng.trainer.words import Word


def role_of(sentence: Sequence[Word], place: int, *, leans_subjective: bool, polar: bool) -> Role:
    """The role of a word, given whether χ² calls it subjective and whether it carries a polarity."""
    word, tag = sentence[place]
    after_adverb = place > 0 and sentence[place - 1].text in closed_classes.INDICATIVE_ADVERBS
    before_predicate = place + 1 < len(sentence) and sentence[place + 1].tag[0] in "av"
    if word in closed_classes.PRONOUNS:
        return Role.PRONOUN
    if tag == "w":
        indicative = word in closed_classes.INDICATIVE_PUNCTUATION
        return Role.INDICATIVE_PUNCTUATION if indicative else Role.OBJECTIVE_WORD
    if word in closed_classes.INDICATIVE_ADVERBS:
        return Role.INDICATIVE_ADVERB
    # 好 is an adverb in 好喜欢; 中国 is an adjective in 很中国.
    if tag[0] == "a" and len(word) == 1 and before_predicate and not after_adverb:
        return Role.INDICATIVE_ADVERB
    if after_adverb and word not in closed_classes.NEGATORS:
        return Role.SENTIMENT_WORD if polar else Role.ADJECTIVE
    if word in closed_classes.INDICATIVE_VERBS:
        return Role.INDICATIVE_VERB
    if not leans_subjective:
        return Role.OBJECTIVE_WORD
    if tag[0] == "d" or (tag == "eng" and word.endswith("ly")):
        return Role.INDICATIVE_ADVERB
    if not polar and tag[0] == "v":
        return Role.INDICATIVE_VERB
    # As in the paper, a word that leans subjective always takes a subjective role. English has no tags.
    return Role.ADJECTIVE if not polar and (tag[0] in "az" or tag == "eng") else Role.SENTIMENT_WORD
