"""What core raises when its input is wrong."""


class InputError(ValueError):
    """Wrong input. The message names the cause and is fit to show to a user."""


class UnaffordableError(InputError):
    """A request that is known, before it starts, not to fit its budget."""


class UnlabelledError(InputError):
    """A file that does not say which of its columns are labels."""
