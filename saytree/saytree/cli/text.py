"""Text from files and models, made safe for a terminal."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Show control characters as escapes, so that none can move the cursor or hide a line."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
