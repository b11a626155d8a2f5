"""The one error that a user's input can cause."""

from costlib.text import Message


class InputError(ValueError):
    """A refusal of a user's input. `key` and `values` let the app say it in any language."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    @property
    def message(self) -> Message:
        return Message(self.key, self.values)

    def __str__(self) -> str:
        return str(self.message)
