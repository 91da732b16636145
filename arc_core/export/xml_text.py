"""Text for the formats built on XML, which cannot hold control characters."""

_CONTROLS = [code for code in range(32) if chr(code) not in "\t\n\r"]
_VISIBLE = {code: 0x2400 + code for code in _CONTROLS} | dict.fromkeys((0xFFFE, 0xFFFF), 0xFFFD)


def xml_text(text: str) -> str:
    """Each control character becomes its Unicode picture, such as ␛, so that ids stay distinct."""
    return text.translate(_VISIBLE)
