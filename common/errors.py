"""The one exception that pages, the API and the command all show to people."""


class InputError(ValueError):
    """Something a person gave us cannot be used. The message is one line that says why."""
