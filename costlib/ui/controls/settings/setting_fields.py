"""The plain controls of a setting, whose words are under `control.<name>`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from costlib.text import Translator
from costlib.ui.controls.widgets import choice, number, switch
from costlib.workspace import Settings


@dataclass(frozen=True)
class SettingFields:
    t: Translator
    settings: Settings
    #: Called with the settings that the user changed, by name.
    apply: Callable[..., object]
    #: The settings as they are when an edit is applied, which may no longer be `settings`.
    current: Callable[[], Settings]
    #: Tells these widgets from those of another run.
    prefix: str = "run"

    def setter(self, name: str) -> Callable[[Any], object]:
        """An emptied field goes back to its default."""
        return lambda value: self.apply(
            **{name: getattr(Settings, name) if value is None else value}
        )

    def number(self, name: str, **more: Any) -> None:
        value = getattr(self.settings, name)
        number(name, self.t, value, self.setter(name), key=f"{self.prefix}-{name}", **more)

    def switch(self, name: str) -> None:
        label, about = self.t(f"control.{name}.label"), self.t(f"control.{name}.help")
        value = getattr(self.settings, name)
        switch(label, f"{self.prefix}-{name}", value, self.setter(name), help=about)

    def choice(
        self, name: str, options: Iterable[Any], label_of: Callable[[Any], str] | None = None
    ) -> None:
        def own_words(option: Any) -> str:
            return self.t(f"control.{name}.option.{option}")

        # To a drop-down None means "nothing chosen", so 0 stands for it.
        shown = [option or 0 for option in options]
        value, setter = getattr(self.settings, name) or 0, self.setter(name)
        key, words = f"{self.prefix}-{name}", label_of or own_words
        choice(name, self.t, shown, value, words, lambda new: setter(new or None), key=key)
