"""What happens by itself in a server's home channel: scheduled events, the morning post and the end of a season."""
