"""`Engine.review`: judging a game's moves, and showing the result."""

from awale._review.judge import judge
from awale._review.review import Review
from awale._review.verdict import Verdict

__all__ = ["Review", "Verdict", "judge"]
