"""Commands and clicks: who wants what, and the answer."""
