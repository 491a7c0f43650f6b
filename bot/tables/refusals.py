"""The exceptions with which a request is refused."""


class Refusal(Exception):
    """A request is refused and changes nothing. The message is for the person who asked."""


class Stale(Refusal):
    """The request was made for an earlier state of the table."""


class AlreadySeated(Refusal):
    """The person has the seat that they ask for."""


class NotSeated(Refusal):
    """The person has no seat at the table, or has lost it."""


class OutOfTurn(Refusal):
    """It is not for this player to move now."""


class NotPermitted(Refusal):
    """The request is for someone else to make."""


class Unconfirmed(Refusal):
    """The request would give up a running game, and the person may not know that it has begun."""
