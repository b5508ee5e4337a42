"""What a browser may send."""

import reprlib
from dataclasses import dataclass

# The most characters of a text. Jupyter drops its connection at 10 MiB.
MAX_TEXT = 4 << 20


@dataclass(frozen=True)
class Message:
    """An action, and the revision of the view in which it was chosen. Other fields are optional."""

    action: str
    revision: int
    index: int = -1  # of a pit, a move, a side or an entry of a menu
    text: str = ""
    place: str = ""  # where a comment goes, as a view gave it
    rules: int = -1  # a new game's entry in the menu of games
    side: int = -1  # the player's side in a new game


def parse(data: object) -> Message:
    """The message in some JSON, or a `ValueError` that says what is wrong with it."""
    if not isinstance(data, dict) or not {"action", "revision"} <= data.keys():
        raise ValueError("a message must be an object with an action and a revision")
    for name, value in data.items():
        if type(value) is not Message.__annotations__.get(name):
            raise ValueError(f"a message cannot have {reprlib.repr({name: value})}")
    message = Message(**data)
    if len(message.text) > MAX_TEXT:
        raise ValueError(f"the text is over the limit of {MAX_TEXT >> 20} MiB")
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in set(message.text)):
        raise ValueError("the text holds a NUL, or is not valid Unicode")
    return message
