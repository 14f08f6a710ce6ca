"""Which column holds the text, and which the label."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tingfeng.errors import TingfengError

_KINDS_OF_MESSAGE = (
    "评论 评价 留言 微博 帖子 笔记 文章 回复 反馈 投诉 咨询 问题 通话 对话 来电 消息 工单 弹幕".split()
)
# Each string is a rank. A name of a higher rank wins; two of one rank are for the user to choose between.
_TEXT_NAMES = (
    "text content review comment 内容 评论 文本 评论内容 评价内容",
    "texts reviews comments reviewtext commenttext texta message sentence utterance query question "
    "transcript turns body tweet feedback "
    "正文 句子 问题 留言 留言内容 留言详情 通话内容 对话内容 投诉内容 微博内容 评价",
    "fulltext reviewbody reviewcontent commentbody commentcontent contenttext messagetext posttext tweettext "
    + " ".join(
        kind + part for kind in _KINDS_OF_MESSAGE for part in ("内容", "正文", "文本", "详情", "描述")
    ),
    "desc",
)
_ID_NAMES = (
    "id",
    "commentid reviewid messageid contentid tweetid callid 评论id 评论编号 留言编号 工单编号 工单号",
    "noteid postid 微博id 笔记id 编号",
)
_SIMPLIFIED = str.maketrans(
    "內評論價問題詳對話訴標籤簽類別級圖傾筆記復覆饋諮詢來電單彈編號",
    "内评论价问题详对话诉标签签类别级图倾笔记复复馈咨询来电单弹编号",
)
_TASK_NAMES = {"sentiment": "sentiment 情感 情感倾向 情感标签", "intent": "intent 意图 意图标签"}
_LOWER_LABEL_NAMES = (
    "labels category class target polarity sentimentvalue 类别 分类 一级分类",
    "rating stars star 评分 星级 " + " ".join(_TASK_NAMES.values()),
)


class ColumnError(TingfengError):
    """The text or label column is missing, or several could be it."""


def plain(name: str) -> str:
    """A column's name without case, width, spaces or joining marks."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


class ChosenColumns(NamedTuple):
    text: str
    label: str | None
    id: str
    """The rows need not have it."""


@dataclass(frozen=True, slots=True)
class Layout:
    """What the user says about their files. Whatever is `None` is found from the file."""

    text_column: str | None = None
    label_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    task: str | None = None
    """Set where labels are to be read."""
    needs_labels: bool = False
    id_column: str | None = None

    @property
    def named_columns(self) -> list[str]:
        return [name for name in (self.text_column, self.label_column, self.id_column) if name]

    @property
    def by_number(self) -> bool:
        """Columns are counted from 1 in a table that has no header."""
        return bool(self.text_column and self.text_column.isdecimal())

    def text_candidates(self, names: Iterable[str]) -> list[str]:
        return _candidates(list(names), self.text_column, _TEXT_NAMES)

    def is_first_choice(self, name: str) -> bool:
        """For the text."""
        return bool(_candidates([name], self.text_column, _TEXT_NAMES[:1]))

    def label_candidates(self, names: Iterable[str]) -> list[str]:
        first_rank = "label 标签 " + _TASK_NAMES.get(self.task or "", "")
        return _candidates(list(names), self.label_column, (first_rank, *_LOWER_LABEL_NAMES))

    def likeness_to_header(self, cells: Collection[str]) -> int:
        """How many of the two columns these cells name."""
        return bool(self.text_candidates(cells)) + bool(self.label_candidates(cells))

    def choose(self, names: Collection[str], file: str) -> ChosenColumns:
        """A label column is chosen only if one is wanted and there."""
        texts = self.text_candidates(names)
        labels = [name for name in self.label_candidates(names) if [name] != texts] if self.task else []
        problems = [] if len(texts) == 1 else [_problem("text", self.text_column, texts)]
        if len(labels) > 1 or (not labels and (self.needs_labels or self.label_column)):
            problems.append(_problem("label", self.label_column, labels))
        ids = _candidates(list(names), self.id_column, _ID_NAMES)
        if self.id_column and not ids:
            problems.append(_problem("id", self.id_column, ids))
        if problems:
            listed = ", ".join(repr(name[:40]) for name in list(names)[:30])
            raise ColumnError(
                f"{file} has {' and '.join(problems)}. Its columns are {listed}. Choose with --text-column"
                f"{' and --label-column' if self.task else ''}: by name, or by number if there is no header."
            )
        return ChosenColumns(texts[0], labels[0] if labels else None, ids[0] if len(ids) == 1 else "id")


def _candidates(names: list[str], asked: str | None, ranks: tuple[str, ...]) -> list[str]:
    if asked in names:
        return [asked]
    # A long cell is no name, and normalising it would be slow.
    plain_names = {name: _usual(name) for name in names if len(name) < 100}
    for rank in [[_usual(asked)]] if asked else map(str.split, ranks):
        if found := [name for name, plain_name in plain_names.items() if plain_name in rank]:
            return found
    return []


def _usual(name: str) -> str:
    return plain(name).translate(_SIMPLIFIED)


def _problem(role: str, asked: str | None, found: list[str]) -> str:
    if found:
        return f"several columns that could be the {role} ({', '.join(map(repr, found))})"
    return f"no column {asked!r}" if asked else f"no {role} column with a usual name"
