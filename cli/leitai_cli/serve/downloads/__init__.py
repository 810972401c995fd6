"""Makes what a ladder's site hands out: the wheel, the manual's files and starter bots."""
