"""The adapter that lets Leitai referee the games of the OpenSpiel library."""
