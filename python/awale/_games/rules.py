"""The classes of rules. The core checks their arguments, and states every rule."""

import copyreg
from typing import Any, Generic, SupportsIndex, TypeVar, cast, final

from awale import _core

_Value = TypeVar("_Value")


class _Option(Generic[_Value]):
    """The attribute that gives the constructor's argument of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, rules: _core._Rules | None, owner: type) -> _Value:
        return cast("_Value", self if rules is None else rules._settings()[self._name])


class _Rules(_core._Rules):
    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        call = type(self), (self.pits, self.seeds), self._options()
        return copyreg.__newobj_ex__, call  # type: ignore[attr-defined]


@final
class Kalah(_Rules):
    """The rules of Kalah, with `pits` a side that start with `seeds` each.

    `capture` says what happens when your last seed falls in an empty pit of your own. "standard"
    captures it and the facing seeds, if there are any. "empty" captures it even if the facing pit
    is empty. "none" never captures.

    With `relay=True` (avalanche), if the last seed joins others in a pit, you pick them all up and
    go on sowing. With `ends="mover"`, the game ends only when the side to move has no seeds. With
    `ends="empty_board"` (Congkak), that side passes, and the game ends when every pit is empty.

    >>> Kalah(4, 3, capture="empty")
    Kalah(pits=4, seeds=3, capture='empty')
    """

    __module__ = "awale"
    __slots__ = ()

    capture = _Option[str]()
    relay = _Option[bool]()
    ends = _Option[str]()

    def __new__(
        cls,
        pits: SupportsIndex = 6,
        seeds: SupportsIndex = 4,
        *,
        capture: str = "standard",
        relay: bool = False,
        ends: str = "either_row",
    ) -> "Kalah":
        options = {"capture": capture, "relay": relay, "ends": ends}
        return super().__new__(cls, "Kalah", pits, seeds, options)


@final
class Mangala(_Rules):
    """The rules of Mangala, with `pits` a side that start with `seeds` each.

    It differs from Kalah in three ways. Your first seed goes back into the pit that you emptied,
    unless it is the only one. A last seed that makes an opponent's pit even captures that pit. And
    when a row is empty, its owner takes the seeds that are left in the other.

    >>> Position(Mangala(3, 2)).play(0)
    Position(Mangala(pits=3, seeds=2), (1, 3, 2, 0), (2, 2, 2, 0), Side.NORTH)
    """

    __module__ = "awale"
    __slots__ = ()

    def __new__(cls, pits: SupportsIndex = 6, seeds: SupportsIndex = 4) -> "Mangala":
        return super().__new__(cls, "Mangala", pits, seeds, {})


@final
class Oware(_Rules):
    """The rules of Oware, with `pits` a side that start with `seeds` each.

    The defaults are the Abapa rules. With `end_at_majority=False`, play goes on after a side has
    more than half of the seeds.

    `grand_slam` is for a move that would capture all the opponent's seeds: "no_capture" takes
    nothing; "capture" takes them; "forbidden" makes it illegal, unless every move is one.

    The game ends when a position has come back `repeats` times. With `cycle="sweep"`, each side
    then takes the seeds in its own row. With "split", each takes half of the seeds in play.

    >>> Oware()
    Oware(pits=6, seeds=4)
    """

    __module__ = "awale"
    __slots__ = ()

    end_at_majority = _Option[bool]()
    grand_slam = _Option[str]()
    cycle = _Option[str]()
    repeats = _Option[int]()

    def __new__(
        cls,
        pits: SupportsIndex = 6,
        seeds: SupportsIndex = 4,
        *,
        end_at_majority: bool = True,
        grand_slam: str = "no_capture",
        cycle: str = "sweep",
        repeats: SupportsIndex = 1,
    ) -> "Oware":
        ending = {"end_at_majority": end_at_majority, "cycle": cycle, "repeats": repeats}
        return super().__new__(cls, "Oware", pits, seeds, ending | {"grand_slam": grand_slam})


Rules = Kalah | Mangala | Oware


def parse_rules(text: str) -> Rules:
    """The rules that `--rules` or a Variant tag names, such as "avalanche" or "Oware pits=4".

    The names are Kalah, avalanche, Congkak, Mangala, Oware and awari, in any letter case, and other
    names for them such as mancala, sungka and awalé. Any argument of the game's class may follow,
    as name=value or in a call such as "Kalah(6,3)".

    >>> parse_rules("avalanche seeds=5")
    Kalah(pits=6, seeds=5, capture='none', relay=True)
    """
    return _Rules._parse(text)
