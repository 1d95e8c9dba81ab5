"""The grammar of the supported subset of CQL, the Corpus Query Language of CWB and Sketch Engine."""

from functools import cache
from itertools import pairwise

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from sensift.search.slots import QueryError

GRAMMAR = r"""
    choice: sequence ("|" sequence)*
    sequence: _term+
    _term: _atom | repetition
    repetition: _atom QUANTIFIER
    _atom: "(" choice ")" | any_token | token
    any_token: "[" "]"
    token: "[" disjunction "]" | bare_value
    bare_value: STRING [FLAGS]

    disjunction: conjunction ("|" conjunction)*
    conjunction: _condition ("&" _condition)*
    _condition: negation | comparison | "(" disjunction ")"
    negation: "!" _condition
    comparison: ATTRIBUTE OPERATOR STRING [FLAGS]

    ATTRIBUTE: /[A-Za-z_]\w*/
    OPERATOR.2: /[!=]?==?/
    STRING: /"(\\.|[^"\\])*"/
    FLAGS: /%[a-z]+/
    QUANTIFIER: /[?*+]|\{ *([0-9]+ *(, *[0-9]* *)?|, *[0-9]+ *)\}/
    %ignore " "
"""

TERMINAL_DESCRIPTIONS = {
    "ATTRIBUTE": "an attribute such as lemma",
    "OPERATOR": "= or !=",
    "STRING": 'a value in straight quotes ("…")',
    "QUANTIFIER": "a repetition such as {0,3}",
    "LSQB": "[",
    "RSQB": "]",
    "LPAR": "(",
    "RPAR": ")",
    "AMPERSAND": "&",
    "VBAR": "|",
}
UNSUPPORTED_SYNTAX = {
    "within": "“within” is not supported. A match never extends beyond its row.",
    "containing": "“containing” is not supported.",
    "meet": '“meet” is not supported. Write both orders: "a" []{0,3} "b" | "b" []{0,3} "a".',
    "union": "“union” is not supported. Write | between the queries.",
    "<": "Structures such as <s> are not supported. A match never extends beyond its row.",
}
NO_SPACE_AFTER = ("LSQB", "LPAR", "BANG", "OPERATOR")
NO_SPACE_BEFORE = ("RSQB", "RPAR", "OPERATOR", "QUANTIFIER", "FLAGS")


@cache
def _get_parser() -> Lark:
    return Lark(GRAMMAR, start="choice", parser="lalr", lexer="basic", propagate_positions=True)


def parse_cql(text: str) -> Tree[Token]:
    """Return the syntax tree of `text`, or raise `QueryError` at the first character that does not fit."""
    try:
        return _get_parser().parse(text)
    except UnexpectedInput as error:
        is_truncated = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        offset = len(text) if is_truncated else error.pos_in_stream or 0
        raise QueryError(text, offset, _describe_error(error, text[offset:])) from None


def format_cql(text: str) -> str:
    """Return the valid query `text` with standard spacing, so that its variants share one entry."""
    tokens = list(_get_parser().lex(text))
    pieces = [str(tokens[0])]
    for previous, token in pairwise(tokens):
        separator = "" if previous.type in NO_SPACE_AFTER or token.type in NO_SPACE_BEFORE else " "
        pieces += [separator, token.replace(" ", "") if token.type == "QUANTIFIER" else token]
    return "".join(pieces)


def _describe_error(error: UnexpectedInput, remainder: str) -> str:
    for prefix, reason in UNSUPPORTED_SYNTAX.items():
        if remainder.startswith(prefix):
            return reason
    if remainder.startswith('"') and not isinstance(error, UnexpectedToken):
        return "This quotation mark is not closed."
    accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    expected = [description for name, description in TERMINAL_DESCRIPTIONS.items() if name in accepted]
    problem = f"“{remainder.split()[0]}” is not supported here" if remainder else "The query ends too early"
    return f"{problem}. Expected {' or '.join(expected)}."
