"""`awale tablebase`."""

from awale._cli.options import add_rules, rules_text
from awale._cli.streams import Parser, stderr_is_terminal
from awale._games.rules import parse_rules
from awale._tablebase import Tablebase


def run(arguments: list[str]) -> str:
    """The text to print."""
    parser = Parser(
        prog="awale tablebase",
        description="Build the exact value of every position with few seeds in play, for "
        "the other commands' --tablebase. If a build is stopped, run it again to go on.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="the file to write")
    add("--seeds", type=int, required=True, metavar="N", help="the most seeds left in the pits")
    add_rules(parser, "Kalah")
    options = parser.parse_args(arguments)
    rules = parse_rules(rules_text(options.rules, None))
    built = Tablebase.build(rules, options.seeds, options.file, progress=stderr_is_terminal())
    return f"built up to {built.seeds} seeds of {built.rules._title()}\n"
