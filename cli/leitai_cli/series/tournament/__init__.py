"""`leitai tournament`: a league on one computer, and the parts that grading shares with it."""
