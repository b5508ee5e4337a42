"""The files that a browser gets. They need no build: the scripts are joined into one module."""

import json
from pathlib import Path

from awale._board.messages import MAX_TEXT

_SCRIPTS = ("parts", "animation", "analysis", "moves", "notes", "editor", "dialogs", "board")


def source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def style() -> str:
    return "\n".join(source(f"{name}.css") for name in ("board", "panels", "narrow"))


def script(transport: str) -> str:
    """The board's module, which ends with the script of one `transport`."""
    constants = f"const TEMPLATE = {json.dumps(source('board.html'))}, MAX_TEXT = {MAX_TEXT};"
    return "\n".join([constants, *(source(f"{name}.js") for name in (*_SCRIPTS, transport))])


def whole_page() -> str:
    """The page of `awale board`, which refers to no other file."""
    module = f'<script type="module">{script("socket")}</script>'
    return f"{source('page.html')}<style>{style()}</style>{module}"
