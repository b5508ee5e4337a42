"""What the arguments of several subcommands mean."""

from awale import _core
from awale._core import Kalah, Oware


def rules_for(text: str, fen: str | None) -> Kalah | Oware:
    """The rules of `--rules`. Unless it gives the pits, they are those of the FEN."""
    if fen is not None and "/" not in fen and "pits=" not in text.lower():
        text += f" pits={min(max((fen.count('-') - 1) // 2, 1), _core._MAX_PITS)}"
    return _core._read_rules(text)
