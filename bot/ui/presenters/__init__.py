"""How each game is put into words and pictures. Nothing here imports discord."""
