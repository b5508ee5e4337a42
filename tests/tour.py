"""Runs the tour in a real kernel. `python tests/tour.py` stores its outputs."""

import os
import re
import sys
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient

from helpers import ROOT

PATH = ROOT / "docs" / "tour.ipynb"
WIDGET = "application/vnd.jupyter.widget-view+json"
BOARD_ID = re.compile("awale-[0-9a-f]{32}")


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


def lasting(tour):
    """The tour without what holds only in one run: progress, and the live board."""
    tour.metadata.language_info = {"name": "python"}
    for cell in tour.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                output
                for output in cell.outputs
                if output.get("name") != "stderr" and WIDGET not in output.get("data", {})
            ]
    return tour


def shown(tour):
    """Each cell's outputs, less a board's random id and a plot's pixels, which vary by version."""
    return [
        [
            output.get("text")
            or {k: k == "image/png" or BOARD_ID.sub("", str(v)) for k, v in output.data.items()}
            for output in cell.get("outputs", [])
        ]
        for cell in tour.cells
    ]


if __name__ == "__main__":
    nbformat.write(lasting(executed()), PATH)
