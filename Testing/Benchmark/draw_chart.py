"""Draws the README's table of speeds as docs/speed.png."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

ROOT = Path(__file__).resolve().parents[2]
ROW = r"^\| (.+) \| ([\d.]+) \| (.+) \| ([\d.]+) \|$"


def main() -> None:
    text = re.sub(r"`|,(?=\d)", "", (ROOT / "README.md").read_text())
    rows = re.findall(ROW, text, re.MULTILINE)[::-1]
    gains = [float(ours) / float(theirs) for _, ours, _, theirs in rows]
    figure, plot = plt.subplots(figsize=(9, 3.6), layout="constrained")
    bars = plot.barh([row[0] for row in rows], gains, color="#3b75af")
    labels = [f"{gain:.2g}x {row[2]}" for gain, row in zip(gains, rows, strict=True)]
    plot.bar_label(bars, labels, padding=6)
    plot.axvline(1, color="0.3", linewidth=1, linestyle=":")
    plot.set(xlim=(0, 1.2 * max(gains)), xlabel="Speed, as a multiple of the peer's")
    plot.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs" / "speed.png", dpi=100)


if __name__ == "__main__":
    main()
