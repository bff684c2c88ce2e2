"""The ways to change one expression."""

from collections.abc import Iterator
from itertools import permutations

from pyslang import ast

from mutation.elaboration import Kind, Node, span_of
from mutation.mutant import Change
from mutation.source import Source

PAIRS = "&& ||, == !=, === !==, < <=, > >=, & |, + -, << >>, <<< >>>"
SWAPS = {old: new for pair in PAIRS.split(",") for old, new in permutations(pair.split())}
SWAPS |= {"^": "|", "*": "+", "/": "*", "%": "/"}
TRUTH_OPERATORS = {"&&", "||", "==", "!=", "===", "!==", "<", "<=", ">", ">="}
ZERO = "({0} ) & 1'sb0"
# What a term becomes so that the operator ignores it.
NEUTRAL = {"&&": "1'b1", "||": "1'b0", "&": "({0} ) | ~({0} )"} | dict.fromkeys("|^+-", ZERO)
LITERALS = (ast.IntegerLiteral, ast.UnbasedUnsizedIntegerLiteral)


def written(expression: Node) -> Node:
    """The expression without the conversions that slang puts around it."""
    while isinstance(expression, ast.ConversionExpression) and expression.isImplicit:
        expression = expression.operand
    return expression


def operator_of(expression: Node) -> str:
    node = expression.syntax
    if node is None or not isinstance(expression, ast.BinaryExpression | ast.UnaryExpression):
        return ""
    while node.kind == Kind.ParenthesizedExpression:
        node = node.expression
    return str(node.operatorToken.rawText) if hasattr(node, "operatorToken") else ""


def is_number(expression: Node) -> bool:
    return bool(expression.type.isSimpleBitVector and not expression.type.isEnum)


def is_constant(expression: Node) -> bool:
    if not isinstance(expression, ast.NamedValueExpression):
        return isinstance(expression, LITERALS)
    symbol: Node = expression.symbol
    # A generate loop's variable is a parameter too, but has no declarator.
    return isinstance(symbol, ast.ParameterSymbol) and symbol.syntax.kind == Kind.Declarator


class Operators:
    def __init__(self, source: Source) -> None:
        self._source = source

    def code(self, expression: Node) -> str:
        return self._source.code(span_of(written(expression).syntax))

    def anywhere(self, expression: Node) -> Iterator[Change]:
        old, operator = self.code(expression), operator_of(expression)
        if is_constant(expression) and is_number(expression):
            yield from self._off_by_one(expression)
        elif isinstance(expression, ast.BinaryExpression) and operator in SWAPS:
            left, right = self.code(expression.left), self.code(expression.right)
            new = f"({left} ) {SWAPS[operator]} ({right} )"
            shown = f"`{old}` gets `{SWAPS[operator]}` for `{operator}`"
            yield Change("operator", shown, new, operator in TRUTH_OPERATORS)
        elif isinstance(expression, ast.UnaryExpression) and operator in ("&", "|"):
            new = f"{SWAPS[operator]}({self.code(expression.operand)} )"
            yield Change("operator", f"`{old}` becomes `{SWAPS[operator]}{old[1:]}`", new, True)
        elif isinstance(expression, ast.UnaryExpression) and operator in ("!", "~", "-"):
            new = f"!({old} )" if operator == "!" else self.code(expression.operand)
            yield Change("operator", f"`{old}` loses its `{operator}`", new, operator == "!")

    def as_condition(self, expression: Node) -> Iterator[Change]:
        if is_constant(expression):
            return
        old = self.code(expression)
        for value in "01":
            yield Change("condition", f"`{old}` is always {value}", f"1'b{value}", True)
        if operator_of(expression) not in ("!", "==", "!=", "===", "!=="):  # a swap negates those
            yield Change("condition", f"`{old}` is negated", f"!({old} )", True)

    def as_term(self, term: Node, operator: str) -> Iterator[Change]:
        is_chain = isinstance(term, ast.BinaryExpression) and operator_of(term) == operator
        if operator in NEUTRAL and not is_chain and not isinstance(term, LITERALS):
            old = self.code(term)
            shown = f"`{old}` is dropped from its `{operator}`"
            yield Change("term", shown, NEUTRAL[operator].format(old), operator in TRUTH_OPERATORS)

    def as_driver(self, expression: Node) -> Iterator[Change]:
        """A wire cannot lose its assignment as a register can, so it is tied to zero."""
        if is_number(expression) and not is_constant(expression):
            old = self.code(expression)
            yield Change("assignment", f"`{old}` is always 0", ZERO.format(old))

    def _off_by_one(self, constant: Node) -> Iterator[Change]:
        old = self.code(constant)
        if isinstance(constant, LITERALS) and set(old.lower()) & set("xz?"):
            return
        if old in ("'0", "'1"):
            shown, new = ("1", "1'b1") if old == "'0" else ("'1 - 1", "~1'b1")
            yield Change("constant", f"`{old}` becomes `{shown}`", new)
        elif constant.type.bitWidth == 1:
            yield Change("constant", f"`{old}` is negated", f"!({old} )")
        else:
            one = "2'sd1" if constant.type.isSigned else "1'b1"
            for sign in "+-":
                yield Change("constant", f"`{old}` becomes `{old} {sign} 1`", f"{old} {sign} {one}")
