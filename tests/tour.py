"""Runs the tour in a real kernel. `python tests/tour.py` stores its outputs."""

import os
import re
import sys
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient

from awale._pictures.svg import as_image
from helpers import ROOT

PATH = ROOT / "docs" / "tour.ipynb"
WIDGET = "application/vnd.jupyter.widget-view+json"


def stored():
    return nbformat.read(PATH, as_version=4)


def executed():
    tour = stored()
    with patch.dict(os.environ, JUPYTER_PATH=os.path.join(sys.prefix, "share", "jupyter")):
        client = NotebookClient(
            tour, timeout=120, record_timing=False, store_widget_state=False, coalesce_streams=True
        )
        client.execute()
    return tour


def on_white(graph):
    return as_image(graph[0].replace('style="', 'style="background:white;', 1))


def lasting(tour):
    """The tour without what holds only in one run: progress, and the live board."""
    tour.metadata.language_info = {"name": "python"}
    for cell in tour.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
            for output in cell.outputs:
                data = output.get("data", {})
                data.pop(WIDGET, None)
                # Whoever clones the tour has not yet trusted it.
                if "image/svg+xml" in data:
                    data["text/html"] = as_image(data["image/svg+xml"])
                    del data["text/plain"]
                elif "text/html" in data:
                    data["text/html"] = re.sub("<svg.*</svg>", on_white, data["text/html"])
    return tour


def shown(tour):
    """Each cell's outputs, less the pixels of a plot, which depend on Matplotlib's version."""
    return [
        [
            output.get("text") or {k: k == "image/png" or v for k, v in output.data.items()}
            for output in cell.get("outputs", [])
        ]
        for cell in tour.cells
    ]


if __name__ == "__main__":
    nbformat.write(lasting(executed()), PATH)
