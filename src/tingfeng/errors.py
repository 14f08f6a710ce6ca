"""The error that users are meant to read."""


class TingfengError(Exception):
    """A problem the user can fix. The message names the cause and the next step, and never quotes a secret.

    The command line prints it without a traceback.
    """
