"""Names the review's player menu."""

PLAYER_MENU = "review-player"  # game; selects a seat
