"""What a game is: its manifests, releases and boards, and the limits on its actions."""
