import random

import pytest

from tingfeng.models.text.turns import customer_side, render_turns


@pytest.mark.parametrize(
    ("text", "calls", "heard"),
    [
        ("客服：如需投诉请按一\n客户：查话费", False, ["查话费"]),
        ("AGENT: hello\r\n Customer : card lost\r\nagent: sorry", False, ["card", "lost"]),
        ("客服：您好[SEP]客户：查话费 [SEP] 客服：好的", False, ["查话费"]),
        ("您好[SEP]查话费", False, ["您好", "查话费"]),
        ("客服：您好\n如需投诉请按一\n客户：查话费\n还有流量", False, ["查话费", "还有流量"]),
        ("客服：很好\n物流：很慢", False, ["客服：很好", "物流：很慢"]),
        ("客服：您好\n我要投诉", True, ["我要投诉"]),
        ("客服：如需投诉请按一", True, []),
        ("我问了客服：没人理", True, ["我问了客服：没人理"]),
    ],
)
def test_only_the_customer_is_left(text, calls, heard):
    assert customer_side([text], calls=calls)[0].split() == heard


def test_a_speaker_of_unknown_role_is_heard_even_after_the_agent():
    turns = [{"speaker": "Agent", "text": "hello\nCustomer: trick"}, {"speaker": 2, "text": "refund"}, {}]
    assert customer_side([render_turns(turns)])[0].split() == ["refund"]


def test_what_is_left_keeps_its_offsets():
    rng = random.Random(0)
    parts = ["客服：", "客户:", "Agent: ", "[SEP]", "\n", "\r\n", " ", "话费", "x", "：", "😀"]
    texts = ["".join(rng.choices(parts, k=rng.randrange(12))) for _ in range(2000)]
    for calls in (False, True):
        for text, heard in zip(texts, customer_side(texts, calls=calls), strict=True):
            assert all(new == old or new.isspace() for old, new in zip(text, heard, strict=True))


@pytest.mark.parametrize("markup", [False, True])
def test_numbered_speakers_stay_apart_and_their_tags_are_not_judged(markup):
    turns = [{"speaker": 0, "text": "hello"}, {"speaker": "1", "text": "refund"}, {"speaker": "张三"}]
    assert render_turns(turns) == "Speaker #0: hello\nSpeaker #1: refund\nSpeaker: "
    assert customer_side([render_turns(turns)], markup=markup)[0].split() == ["hello", "refund"]
