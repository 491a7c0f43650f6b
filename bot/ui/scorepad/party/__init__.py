"""Draws a party's one message, and each guest's private score."""
