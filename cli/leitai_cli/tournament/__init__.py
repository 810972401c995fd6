"""`leitai tournament`: a league of bots on one computer."""
