"""Time, memory, and a figure beside its target."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_least or self.value) <= self.value <= (self.at_most or self.value)

    def __str__(self) -> str:
        target = (
            f">= {self.at_least}" if self.at_least else f"<= {self.at_most}" if self.at_most else ""
        )
        verdict = f" [{target} {'met' if self.met else 'MISSED'}]" if target else ""
        return f"{self.what}: {self.value:.3g}{verdict}  {self.detail}"


def seconds(*tasks: Callable[[], object], repeats: int = 3) -> list[float]:
    """The best time of each task. They take turns, so that a slow spell hits them alike."""

    def once(task: Callable[[], object]) -> float:
        gc.collect()
        start = time.perf_counter()
        task()
        return time.perf_counter() - start

    rounds = [list(map(once, tasks)) for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def peak_bytes(task: Callable[[], object]) -> int:
    """What Python and numpy allocate at most, above what they held before."""
    tracemalloc.start()
    try:
        task()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def ratio(what: str, top: float, bottom: float, **target: float) -> Figure:
    return Figure(what, top / bottom, f"({top:.3g} s / {bottom:.3g} s)", **target)


def memory_ratio(what: str, top: int, bottom: int, **target: float) -> Figure:
    return Figure(what, top / bottom, f"({top / 1e6:.1f} MB / {bottom / 1e6:.1f} MB)", **target)
