"""The text of an XPath: quoting for it, and what may stand in it."""

import re

LITERAL = re.compile(r"""'[^']*'|"[^"]*\"""")

# XPath 1.0's functions and node tests, and the operators that may stand before a bracket.
_CALLABLE = frozenset({
    "last", "position", "count", "id", "local-name", "namespace-uri", "name", "string", "concat", "starts-with",
    "contains", "substring-before", "substring-after", "substring", "string-length", "normalize-space", "translate",
    "boolean", "not", "true", "false", "lang", "number", "sum", "floor", "ceiling", "round",
    "text", "node", "comment", "processing-instruction", "and", "or", "div", "mod",
})  # fmt: skip
_CALL = re.compile(r"(?<![\w.-])[\d.-]*([^\W\d][\w.-]*)\s*\(")
_VARIABLE_OR_PREFIX = re.compile(r"\$[\w.-]*|(?<![\w.-])[\w.-]+:(?!:)[\w*-]+")
# A step to a row straight from its table, named by its tag or, as browser tools do, by its id.
_BARE_ROW = re.compile(r"(?<![\w@-])(table(?:\[[^\[\]]*\])*|\*\[@id=_+\])/tr(?![\w-])")


def literal(text: str) -> str:
    """Any text as an XPath string. XPath 1.0 has no escapes, so one with both quotes is glued from pieces."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat('" + text.replace("'", "',\"'\",'") + "')"


def unknown_name(xpath: str) -> str:
    """A function, variable or prefix beyond XPath 1.0. The library notices those only on reaching them."""
    code = LITERAL.sub("''", xpath)
    if found := _VARIABLE_OR_PREFIX.search(code):
        return found.group()
    return next((f"{name}()" for name in _CALL.findall(code) if name not in _CALLABLE), "")


def with_tbody(xpath: str) -> str:
    """A path written against a page's source, made to fit the tree, where every row is in a table section."""
    if "/tr" not in xpath:
        return xpath
    masked = LITERAL.sub(lambda text: "_" * len(text.group()), xpath)
    for step in reversed(list(_BARE_ROW.finditer(masked))):
        # An id may be the section's own.
        section = "/tbody" if step.group().startswith("table") else "/descendant-or-self::tbody[1]"
        xpath = xpath[: step.end(1)] + section + xpath[step.end(1) :]
    return xpath
