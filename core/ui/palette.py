"""One colour and one sign for each label, everywhere. The colours are Okabe and Ito's."""

_GREY = ("#8b93a1", "○")
_JOY = ("#e69f00", "☀")
_SADNESS = ("#0072b2", "☂")
_ANGER = ("#d55e00", "✹")
_FEAR = ("#cc79a7", "▲")
_STYLES = {
    "positive": ("#009e73", "+"),
    "negative": ("#d55e00", "−"),
    "joy": _JOY,
    "happiness": _JOY,
    "joyful": _JOY,
    "sadness": _SADNESS,
    "sad": _SADNESS,
    "anger": _ANGER,
    "mad": _ANGER,
    "fear": _FEAR,
    "scared": _FEAR,
    "surprise": ("#56b4e9", "!"),
    "powerful": ("#56b4e9", "◆"),
    "disgust": ("#009e73", "✕"),
    "peaceful": ("#009e73", "≈"),
}


def colour(label: str) -> str:
    return _STYLES.get(label, _GREY)[0]


def sign(label: str) -> str:
    # The selector asks for the plain glyph, where a font would draw an emoji.
    return _STYLES.get(label, _GREY)[1] + "\N{VARIATION SELECTOR-15}"
