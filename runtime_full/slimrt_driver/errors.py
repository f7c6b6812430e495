"""The service's own errors."""


class ServiceError(Exception):
    """The service cannot start. The command line shows it without a traceback."""


class Malformed(ValueError):
    """A client sent what is no request at all, and is dismissed."""


class BadInput(Exception):
    """The device blames a run's inputs."""


def describe(error: BaseException) -> str:
    """Short enough for any message, whatever a client had a back end put into it."""
    text = repr(error) if isinstance(error, KeyError) else str(error)
    return (text or type(error).__name__)[:900]
