"""Every public name that `import awale` leaves until its first use."""

from awale._agents.matches import Match as Match
from awale._agents.matches import match as match
from awale._agents.standings import Standing as Standing
from awale._agents.standings import Standings as Standings
from awale._batch.games import Step as Step
from awale._batch.games import VectorGame as VectorGame
from awale._batch.transitions import Transition as Transition
from awale._batch.transitions import step_batch as step_batch
from awale._batch.turns import play_batch as play_batch
from awale._engine import Engine as Engine
from awale._engine.analyses import Analyses as Analyses
from awale._engine.bot import Bot as Bot
from awale._games import *  # noqa: F403
from awale._games.rules import parse_rules as parse_rules
from awale._pictures.notebook import Svg as Svg
from awale._pictures.puzzle import draw as draw
from awale._records import read_games as read_games
from awale._records import write_games as write_games
from awale._review.review import Review as Review
from awale._review.verdict import Verdict as Verdict
from awale._tablebase import Tablebase as Tablebase
