"""The mark that the YAML reader puts on quoted text, for the plug-ins to see."""


class QuotedText(str):
    """Text that its author put in quotes. A plug-in receives it as it is, even if it looks like a number."""
