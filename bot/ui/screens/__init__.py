"""Messages, built from what they are given. Nothing here queries or sends."""
