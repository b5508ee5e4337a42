"""Users' own players: matches between them, their ratings, and an environment to train them in."""
