"""Lines that start with `%`. They are not part of a game, but a rewritten file keeps them."""

import re


def escaped_lines(record: str, text: str, newline: str = "\n") -> tuple[str, str]:
    """The `%` lines of a game's old `text`, as the text to put above and below its new `record`.

    Those that open the text stay above the game. The rest go below, as they may head the next one.
    """
    lines = [line.strip() for line in re.split(r"[\r\n]+", text) if line.strip()]
    first = next((at for at, line in enumerate(lines) if line[0] != "%"), len(lines))
    above = "".join(line + newline for line in lines[:first])
    below = "".join(
        line + newline
        for line in lines[first:]
        if line[0] == "%" and not _is_within_a_note(line, record)
    )
    return above, below and newline + below


def _is_within_a_note(line: str, record: str) -> bool:
    """Whether a comment or a tag's value has this line, at least up to where that note may end."""
    start = re.split(r'[{})\]"]', line)[0].rstrip()
    return re.search(rf"[\r\n{{]\s*{re.escape(start)}", record) is not None


def with_escaped_lines(record: str, text: str, newline: str = "\n") -> str:
    """A game's new `record`, with the `%` lines of its old `text`."""
    above, below = escaped_lines(record, text, newline)
    return above + record + below
