class Refusal(Exception):
    """The system does not answer; the message tells the user why."""

    status = 503


class Busy(Refusal):
    status = 429


class Withheld(Refusal):
    status = 403
