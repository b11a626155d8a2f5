"""The public API's `language` argument."""

from costlib.core.errors import InputError
from costlib.text import LANGUAGES, Translator, match_language


def translator_for(language: str) -> Translator:
    if not (known := match_language(str(language))):
        raise InputError("share.error.language", name=str(language), known=list(LANGUAGES))
    return Translator(known)
