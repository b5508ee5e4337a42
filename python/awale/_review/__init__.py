"""`Engine.review`: judging a game's moves, and showing the result."""

from awale._review.analysis import review_game
from awale._review.review import Review
from awale._review.verdict import Verdict

__all__ = ["Review", "Verdict", "review_game"]
