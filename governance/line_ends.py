def plain_line_ends(text: str) -> str:
    """With LF for each CRLF and each lone CR."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
