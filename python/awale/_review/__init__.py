"""`Engine.review`: judging a game's moves, and showing the result."""
