"""What redaction misses, and what it masks needlessly, in real text.

    python -m benchmarks.redaction CORPORA [--split train] [--list]

The corpora hold few personal numbers and mark none. So misses are counted on made-up ones, planted in the
real texts, and `--list` prints what was masked or left in the texts as they are, for reading.
"""

import argparse
import re
import time
from pathlib import Path
from random import Random

from benchmarks.corpora import Corpora
from tingfeng.worker.routes.privacy.personal_data import MASK, mask_all

CORPORA = ("takeaway", "shopping", "weibo-raw", "civic", "tweets", "banking", "calls", "service-chats")
CALLS = ("calls", "service-chats")
PLANTED = 2000
BATCH = 1000

# `#` is any digit, and what stands in brackets must be masked.
FORMS = """[13#########],[15#]-[####]-[####],[18#] [####] [####],+[86] [17#########],[13########],[6#######]
前面[13#]中间[####]后面[####],[13#]&nbsp;[####]&nbsp;[####],座机 [8###]-[####],[0755]-[8#######],[415555####]
([415]) [555]-[####],[00852] [9###] [####],[62##] [####] [####] [####],[81##############],[36############]
[4401##19900305###X],[E########],[A######(#)],[A1########],[京A#####],QQ[5####],微信[li_lei##]
[1########@qq.com],生日是[19##年3月5日]""".replace("\n", ",").split(",")
SCRIPTS = ("0123456789", "0123456789", "０１２３４５６７８９", "零幺二三四五六七八九")
LONG_NUMBER = re.compile(r"\d(?:[ -]?\d){6,}|[零幺一二三四五六七八九]{7,}")


def texts_of(corpora: Corpora, name: str, split: str) -> list[str]:
    if name == "weibo-raw":
        records = corpora.records(name, "all")[split == "test" :: 2]
    else:
        records = corpora.records(name, split)
    texts = [row.get("text") or "\n".join(turn["text"] for turn in row["turns"]) for row in records]
    # The publisher of `civic` put this in place of most numbers.
    return [text.replace("0000-00000000", "") for text in texts]


def misses(texts: list[str], calls: bool) -> list[str]:
    """The planted items of which any part is left. Each is planted at the end of a word or character."""
    random, planted, secrets = Random(0), [], []
    for _ in range(PLANTED):
        form = re.sub("#", lambda _: str(random.randrange(10)), random.choice(FORMS))
        if not re.search("[A-Za-z]", form):
            form = form.translate(str.maketrans(SCRIPTS[0], random.choice(SCRIPTS)))
        text = random.choice(texts)
        cut = random.choice([0, *(gap.end() for gap in re.finditer(r"[\s\u4e00-\u9fff，。]", text))])
        secrets.append((cut, re.sub(r"\[(.*?)\]", lambda secret: "\0" * len(secret[1]), form)))
        space = " " * text[cut : cut + 1].isascii()
        planted.append(text[:cut] + re.sub(r"[][]", "", form) + space + text[cut:])
    return [
        masked[max(cut - 10, 0) : cut + len(secret) + 10]
        for masked, (cut, secret) in zip(mask_all(planted, calls=calls), secrets, strict=True)
        if any(want == "\0" and got != MASK for want, got in zip(secret, masked[cut:], strict=False))
    ]


def masks_in(text: str, masked: str) -> list[str]:
    changes = "".join(" " if old == new else MASK for old, new in zip(text, masked, strict=True))
    spans = (found.span() for found in re.finditer(r"\*+(?: {1,3}\*+)*", changes))
    return [f"{text[max(a - 10, 0) : a]}«{text[a:b]}»{text[b : b + 5]}" for a, b in spans]


def measure(name: str, texts: list[str], listing: bool) -> None:
    calls, masked = name in CALLS, []
    started = time.process_time()
    for first in range(0, len(texts), BATCH):
        masked += mask_all(texts[first : first + BATCH], calls=calls)
    micros = (time.process_time() - started) / len(texts) * 1e6
    found = {
        "masked": [
            mask for pair in zip(texts, masked, strict=True) if len(set(pair)) > 1 for mask in masks_in(*pair)
        ],
        "left": [
            text[max(n.start() - 10, 0) : n.end() + 5] for text in masked for n in LONG_NUMBER.finditer(text)
        ],
        "missed": misses(texts, calls),
    }
    counts = " | ".join(f"{len(some):,}" for some in (texts, *found.values()))
    print(f"| `{name}` | {counts} | {micros:.1f} |")
    for kind, some in found.items() if listing else ():
        for excerpt in some:
            print(f"    {kind} {excerpt!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    mask_all(FORMS)  # Loads the kernel.
    print(f"| Corpus | Texts | Masks | Long numbers left | Missed of {PLANTED:,} planted | CPU µs a text |")
    for name in CORPORA:
        measure(name, texts_of(Corpora(options.corpora), name, options.split), options.list)


if __name__ == "__main__":
    main()
