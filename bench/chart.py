#!/usr/bin/env python3
"""Draws throughput by message size, as SVG, from the CSV of `gmaccel-bench --csv FILE sizes`."""

from __future__ import annotations

import argparse
import csv
import math
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

Curve = list[tuple[int, float]]  # bytes and MB/s
Panel = dict[str, Curve]  # by contender

ALGORITHMS = [
    "SM4-ECB",
    "SM4-CTR",
    "SM4-GCM",
    "SM4-CBC",
    "uBlock-128-128-ECB",
    "uBlock-128-128-CBC",
    "128-EEA3",
    "128-EIA3",
    "ZUC-256",
]
OUR_COLOURS = ["#08306b", "#2b7bba", "#7fb8da", "#756bb1", "#1b9e9e"]
THEIR_COLOURS = ["#d95f02", "#2e8b2e", "#c51b7d", "#555555"]
COLUMNS, WIDTH, HEIGHT, HEADER = 3, 330, 270, 56
LEFT, TOP, PLOT_WIDTH, PLOT_HEIGHT = 52, 26, 256, 176


class Results:
    def __init__(self, path: Path) -> None:
        self.panels: dict[str, Panel] = {}
        self.framing: dict[str, str] = {}
        self.ours: list[str] = []
        self.cpu = ""
        with path.open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file, restval=""):
                if row["table"] == "sizes":
                    self.add(row)

    def add(self, row: dict[str, str]) -> None:
        algorithm, contender = row["algorithm"], row["contender"]
        curve = self.panels.setdefault(algorithm, {}).setdefault(contender, [])
        curve.append((int(row["bytes"]), float(row["mb_per_s"])))
        self.framing[algorithm] = row["framing"]
        self.cpu = row["cpu"]
        if row["ours"] == "1" and contender not in self.ours:
            self.ours.append(contender)


def text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(str(words))}</text>'


def line(points: list[tuple[float, float]], style: str) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" {style}/>'


def tick_step(highest: float) -> int:
    """The least round step that reaches `highest` in five."""
    steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    return int(next(step for step in steps if 5 * step >= highest))


def draw_panel(title: str, panel: Panel, ours: list[str]) -> Iterator[str]:
    sizes, speeds = zip(*(point for curve in panel.values() for point in curve), strict=True)
    step = tick_step(max(speeds))
    ceiling = step * max(math.ceil(max(speeds) / step), 1)
    first, last = math.floor(math.log2(min(sizes))), math.ceil(math.log2(max(sizes)))
    bottom = TOP + PLOT_HEIGHT

    def place(size: int, speed: float) -> tuple[float, float]:
        across = (math.log2(size) - first) / max(last - first, 1)
        return LEFT + PLOT_WIDTH * across, bottom - PLOT_HEIGHT * speed / ceiling

    yield text(LEFT, TOP - 10, title, 'font-weight="bold" font-size="13"')
    for speed in range(0, ceiling + 1, step):
        _, y = place(1, speed)
        yield line([(LEFT, y), (LEFT + PLOT_WIDTH, y)], 'stroke="#ddd"')
        yield text(LEFT - 6, y + 4, speed, 'text-anchor="end"')
    for power in range(first, last + 1, 2):
        x, _ = place(2**power, 0)
        yield line([(x, TOP), (x, bottom + 4)], 'stroke="#ddd"')
        yield text(x, bottom + 16, 2**power, 'text-anchor="middle"')

    theirs = [name for name in panel if name not in ours]
    for i, (name, curve) in enumerate(panel.items()):
        if name in ours:
            style = f'stroke="{OUR_COLOURS[ours.index(name) % len(OUR_COLOURS)]}" stroke-width="2"'
        else:
            colour = THEIR_COLOURS[theirs.index(name) % len(THEIR_COLOURS)]
            style = f'stroke="{colour}" stroke-width="1.6" stroke-dasharray="5 2"'
        yield line([place(*point) for point in sorted(curve)], style)
        x, y = 12 + 102 * (i % 3), bottom + 30 + 13 * (i // 3)
        yield line([(x, y), (x + 17, y)], style)
        yield text(x + 20, y + 4, name)


def draw(results: Results, algorithms: list[str]) -> Iterator[str]:
    width, height = COLUMNS * WIDTH, HEADER + math.ceil(len(algorithms) / COLUMNS) * HEIGHT
    title = f"Throughput in MB/s by message size in bytes, on one core of {results.cpu}"
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="11" fill="#222">'
    )
    yield f"<title>{escape(title)}</title>"
    yield f'<rect width="{width}" height="{height}" fill="#fff"/>'
    yield text(12, 24, title, 'font-weight="bold" font-size="15"')
    yield text(12, 42, "Solid lines are gmaccel's back ends, through EVP. Dashed ones are peers and published methods.")
    for i, algorithm in enumerate(algorithms):
        yield f'<g transform="translate({i % COLUMNS * WIDTH} {HEADER + i // COLUMNS * HEIGHT})">'
        yield from draw_panel(f"{algorithm}, {results.framing[algorithm]}", results.panels[algorithm], results.ours)
        yield "</g>"
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("svg", type=Path, help="the file to write, such as docs/throughput.svg")
    parser.add_argument("algorithms", nargs="*", help="a panel for each of these, in place of the usual nine")
    arguments = parser.parse_args()
    try:
        results = Results(arguments.csv)
        usual = [name for name in ALGORITHMS if name in results.panels]
        algorithms = arguments.algorithms or usual or list(results.panels)
        missing = [name for name in algorithms if name not in results.panels]
        if missing or not algorithms:
            sys.exit(f"{arguments.csv} has no sizes table for {', '.join(missing) or 'any algorithm'}")
        arguments.svg.write_text("\n".join(draw(results, algorithms)) + "\n", encoding="utf-8")
    except (KeyError, ValueError, csv.Error) as error:
        sys.exit(f"{arguments.csv} is not a CSV of gmaccel-bench: {error}")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
