"""The controls that only this feature draws."""

PLAYER_MENU = "review-player"  # game; selects a seat
