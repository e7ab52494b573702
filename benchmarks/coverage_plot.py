"""Precision against coverage, as an SVG file."""

from collections.abc import Mapping
from pathlib import Path

LEFT, TOP, WIDTH, HEIGHT, LOWEST = 56, 16, 540, 300, 60
COLOURS = {"blend": "#1f6fb4", "neural": "#c8501e"}


def place(coverage: float, precision: float) -> tuple[int, int]:
    return round(LEFT + WIDTH * coverage / 100), round(TOP + HEIGHT * (100 - precision) / (100 - LOWEST))


def text(x: float, y: float, words: object, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{more}>{words}</text>'


def write_plot(curves: Mapping[str, list[Mapping[str, float]]], path: Path) -> None:
    """A curve's name is its method, a comma and its language. Its dots are a tenth of confidence apart."""
    bottom, right = TOP + HEIGHT, LEFT + WIDTH
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for value in range(0, 101, 20):
        x, _ = place(value, 100)
        parts += [f'<path d="M{x} {TOP}V{bottom}" stroke="#ddd"/>', text(x, bottom + 18, value)]
    for value in range(LOWEST, 101, 10):
        _, y = place(0, value)
        parts += [f'<path d="M{LEFT} {y}H{right}" stroke="#ddd"/>', text(LEFT - 8, y + 4, value, "end")]
    parts.append(text(LEFT + WIDTH / 2, bottom + 40, "Coverage of ambiguous words, %"))
    parts.append(text(-TOP - HEIGHT / 2, 16, "Precision, %", more=' transform="rotate(-90)"'))
    for row, (name, curve) in enumerate(sorted(curves.items(), reverse=True)):
        method, language = name.split(", ")
        dashes = ' stroke-dasharray="6 4"' * (language == "English")
        style = f'fill="none" stroke="{COLOURS[method]}" stroke-width="2"{dashes}'
        points = [place(each["coverage"], each["precision"]) for each in curve if each["coverage"]]
        parts.append(f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" {style}/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{COLOURS[method]}"/>' for x, y in points]
        y = bottom - 80 + 20 * row
        parts += [f'<path d="M{LEFT + 12} {y}h36" {style}/>', text(LEFT + 56, y + 4, name, "start")]
    size = f'width="{right + 20}" height="{bottom + 50}" font-family="sans-serif" font-size="13"'
    path.write_text(
        "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"]), "utf-8"
    )
