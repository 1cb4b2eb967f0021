"""Redraw the images of plots.md by running the page's own code."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image  # It comes with matplotlib.

DOCS = Path(__file__).parent
BLOCK = re.compile(r"^```python\n(.*?)^```\n(?:\n!\[[^\]]*\]\((\S+)\))?", re.DOTALL | re.MULTILINE)

plt.switch_backend("agg")
namespace = {}
for code, image in BLOCK.findall((DOCS / "plots.md").read_text(encoding="utf-8")):
    exec(code, namespace)
    if image:
        plt.savefig(DOCS / image, dpi=110)
        # A palette of 256 colours makes the file a third of the size.
        Image.open(DOCS / image).convert("RGB").quantize().save(DOCS / image, optimize=True)
        print(image)
    plt.close("all")
