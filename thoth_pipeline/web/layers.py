"""The columns of a diagram whose arrows all point to the right."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def in_layers(nodes: Sequence[T], arrows: Sequence[tuple[T, T]]) -> list[list[T]]:
    """Each node comes after all that point at it. A cycle is broken at its first node."""
    layers, waiting = [], list(nodes)
    while waiting:
        pointed_at = {end for start, end in arrows if start in waiting and start != end}
        layers.append([node for node in waiting if node not in pointed_at] or waiting[:1])
        waiting = [node for node in waiting if node not in layers[-1]]
    return layers
