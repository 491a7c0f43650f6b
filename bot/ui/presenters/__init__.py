"""Puts each game into words and pictures. Nothing here imports discord."""
