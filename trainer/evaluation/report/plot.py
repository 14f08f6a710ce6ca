"""A plot of shares against shares, in the coordinates that `plot.html` draws as SVG."""

from dataclasses import dataclass, field
from math import ceil, floor
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_TICK_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
_MOST_STEPS = 6
_MOST_POINTS = 400


class Axis(NamedTuple):
    title: str
    low: float = 0.0
    high: float = 1.0
    step: float = 0.2

    @staticmethod
    def around(title: str, shares: ArrayLike) -> "Axis":
        """The shortest axis with round ticks that holds the shares."""
        low, high = max(float(np.min(shares)) - 0.001, 0), min(float(np.max(shares)) + 0.001, 1)
        step = next(step for step in _TICK_STEPS if ceil(high / step) - floor(low / step) <= _MOST_STEPS)
        return Axis(title, floor(low / step) * step, ceil(high / step) * step, step)

    @property
    def ticks(self) -> dict[float, str]:
        shares = np.arange(self.low, self.high + self.step / 2, self.step).tolist()
        return {share: f"{share:.{int(self.step < 0.01)}%}" for share in shares}

    def place(self, share: float, start: int, end: int) -> float:
        return round(start + (end - start) * (share - self.low) / (self.high - self.low), 1)


class Line(NamedTuple):
    points: str
    style: str
    name: str


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    style: str
    name: str


@dataclass
class Plot:
    """A `style` is a class in `page.css`. Lines with a name are in the legend."""

    WIDTH: ClassVar = 540
    HEIGHT: ClassVar = 346
    LEFT: ClassVar = 88
    RIGHT: ClassVar = 512
    TOP: ClassVar = 14
    BOTTOM: ClassVar = 294

    across: Axis
    up: Axis
    lines: list[Line] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)

    def x(self, share: float) -> float:
        return self.across.place(share, self.LEFT, self.RIGHT)

    def y(self, share: float) -> float:
        return self.up.place(share, self.BOTTOM, self.TOP)

    def add_line(self, xs: ArrayLike, ys: ArrayLike, style: str, name: str = "") -> None:
        points = np.column_stack([xs, ys])
        kept = np.linspace(0, len(points) - 1, min(len(points), _MOST_POINTS)).round().astype(np.intp)
        drawn = " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points[kept].tolist())
        self.lines.append(Line(drawn, style, name))

    def add_dot(self, x: float, y: float, style: str, name: str, radius: float = 5.5) -> None:
        self.dots.append(Dot(self.x(x), self.y(y), round(radius, 1), style, name))


class Chart(NamedTuple):
    """Without a plot, `reading` says why there is none."""

    plot: Plot | None
    reading: str
