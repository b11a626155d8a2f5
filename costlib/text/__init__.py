"""Every word on screen, in each language, and the way each language writes numbers."""

from costlib.text.catalogue import LANGUAGES, match_language
from costlib.text.translator import ENGLISH, Message, Translator

__all__ = ["ENGLISH", "LANGUAGES", "Message", "Translator", "match_language"]
