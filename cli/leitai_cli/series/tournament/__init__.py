"""`leitai tournament`: a league of bots, or their grading, on one computer."""
