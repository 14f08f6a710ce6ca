import pytest

from tingfeng.worker.routes.alerts.negation import Denial, denial_of


def denials(marked):
    """Of the word between bars: as written, and for Chinese also with a space after each character."""
    before, word, after = marked.split("|")
    spellings = [(before, word, after)]
    if not word.isascii():
        spellings.append(["".join(f"{c} " for c in before), " ".join(word), "".join(f" {c}" for c in after)])
    return {denial_of("".join(parts), len(parts[0]), len(parts[0] + parts[1])) for parts in spellings}


@pytest.mark.parametrize(
    "text",
    [
        "我不是要|投诉|",
        "不是要|投诉|",
        "我不是来|投诉|的",
        "我不是要|投诉|我就是问一下",
        "你好我今天不是想|投诉|",
        "我也不想|投诉|",
        "没打算|投诉|",
        "我沒有要|投訴|",
        "我 不是 要 |投诉|",
        "I don't want to |complain|",
        "I do not wish to make a |complaint|",
        "I'm not calling to |cancel|",
    ],
)
def test_a_denied_intention(text):
    assert denials(text) == {Denial.INTENTION}


@pytest.mark.parametrize(
    "text",
    [
        "还好没有|起火|",
        "未发生|爆炸|",
        "不会|爆炸|，放心用",
        "先别|投诉|",
        "不用|退款|",
        "商家不|退款|",
        "商家不打算|退款|",
        "找了商家，不想|退款|",
        "他们根本没想|退款|",
        "我也不想|投诉|，但是没人管",
        "This is not a |complaint|.",
        "There was no |fire|",
        "Three weeks and no |refund|",
        "The seller doesn't want to |refund| me",
        "I didn't want to |complain|, but here we are",
    ],
)
def test_any_other_denial_may_be_the_complaint(text):
    assert denials(text) == {Denial.FACT}


@pytest.mark.parametrize(
    "text",
    [
        "充电宝放着不用|起火|了",
        "新买的电池没用过|爆炸|了",
        "手机没在用|爆炸|了",
        "不得不|投诉|",
        "再不解决我就|投诉|",
        "不能不|投诉|",
        "要不要|投诉|",
        "要不|投诉|吧",
        "不|投诉|不行",
        "不|投诉|你们就不管",
        "不是，|投诉|",
        "不是\n|投诉|",
        "不是我要|投诉|",
        "是不是|起火|了",
        "有没有|起火|",
        "差点没|爆炸|",
        "没想到|爆炸|了",
        "分别|起火|",
        "为什么不|退款|",
        "还没|退款|",
        "再不|退款|我去告你们",
        "不是说|退款|吗",
        "不能|退款|",
        "没办法只能|投诉|",
        "不满意要|投诉|",
        "未来会|爆炸|",
        "说了半天也不|退款|",
        "I can't |cancel|",
        "no choice but to |complain|",
        "still no |refund|",
        "they won't |refund| me",
        "No, |cancel| it",
        "no |refund| yet",
        "the piano |fire|",
    ],
)
def test_what_only_looks_like_a_denial(text):
    assert denials(text) == {None}
