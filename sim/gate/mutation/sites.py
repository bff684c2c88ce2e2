"""Walks the elaborated RTL, and lists every mutant that a switch can turn on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pyslang import ast

from mutation.elaboration import (
    Kind,
    Node,
    constant_functions,
    elaborate,
    nodes_in,
    parse,
    scope_of,
    span_of,
    unit_of,
)
from mutation.mutant import Change, Home, Mutant, Scope, digest
from mutation.operators import Operators, operator_of, written
from mutation.source import Source, Span

# A switch evaluates the original twice.
SIDE_EFFECT = re.compile(r"\+\+|--|\$(u?random|f[a-z]+|value)")
CIRCUIT_FUNCTIONS = ("$signed", "$unsigned", "$countones", "$onehot", "$onehot0")
SELECTS = (ast.ElementSelectExpression, ast.RangeSelectExpression, ast.MemberAccessExpression)
Statement = ast.StatementKind


class Context(NamedTuple):
    """What a mutant's name comes from. No line number is part of it."""

    function: str = ""
    guard: str = ""  # the nearest condition or case label
    statement: str = ""


@dataclass
class Site:
    unit: str
    context: Context
    homes: dict[Home, None] = field(default_factory=dict)


def is_action(statement: Node) -> bool:
    """Whether it is an assignment or the call of a task, and not the likes of `$display`."""
    if not isinstance(statement, ast.ExpressionStatement):
        return False
    return not (isinstance(statement.expr, ast.CallExpression) and statement.expr.isSystemCall)


def acts(statement: Node) -> bool:
    """False if the statement only asserts, covers or prints."""
    jumps = nodes_in(statement, Statement.Return, Statement.Break, Statement.Continue)
    return bool(jumps) or any(map(is_action, nodes_in(statement, Statement.ExpressionStatement)))


def has_first_value(variable: Node) -> bool:
    """Whether a declaration in a block assigns it, outside the head of a loop."""
    is_counter = variable.syntax.parent.kind == Kind.ForVariableDeclaration
    return variable.initializer is not None and not is_counter


class Walker:
    def __init__(self, source: Source, constant: set[Span]) -> None:
        self.sites: dict[tuple[Span, Change], Site] = {}
        self._source = source
        self._operators = Operators(source)
        self._constant = constant
        self._walked: set[tuple[Home, Span | None]] = set()
        self._home = Home(Scope("", ()), None)

    def instance(self, instance: Node, parent: Scope | None) -> None:
        outer, self._home = self._home, Home(scope_of(instance.body), parent)
        if self._is_new(None):
            self._members(instance.body)
        self._home = outer

    def _is_new(self, function: Span | None) -> bool:
        is_new = (self._home, function) not in self._walked
        self._walked.add((self._home, function))
        return is_new

    def _add(self, node: Node, changes: Iterable[Change], context: Context) -> None:
        span = span_of(node.syntax)
        for change in changes:
            if not (change.code and SIDE_EFFECT.search(self._source.code(span))):
                site = self.sites.setdefault((span, change), Site(unit_of(node.syntax), context))
                site.homes[self._home] = None

    def _members(self, scope: Node) -> None:
        once = (ast.ProceduralBlockKind.Initial, ast.ProceduralBlockKind.Final)
        member: Node
        for member in scope:
            if isinstance(member, ast.InstanceSymbol):
                self._connections(member)
                self.instance(member, self._home.module)
            elif isinstance(member, ast.GenerateBlockSymbol) and member.isUninstantiated:
                continue
            elif isinstance(
                member,
                ast.GenerateBlockSymbol | ast.GenerateBlockArraySymbol | ast.InstanceArraySymbol,
            ):
                self._members(member)
            elif isinstance(member, ast.ProceduralBlockSymbol) and member.procedureKind not in once:
                self._statement(member.body, Context())
            elif isinstance(member, ast.ContinuousAssignSymbol):
                assignment: Node = member.assignment
                self._wire(assignment.right, self._operators.code(assignment.left))
            elif isinstance(member, ast.NetSymbol) and member.initializer is not None:
                self._wire(member.initializer, member.name)

    def _connections(self, instance: Node) -> None:
        for connection in instance.portConnections:
            port, value = connection.port, connection.expression
            is_input = (
                isinstance(port, ast.PortSymbol) and port.direction == ast.ArgumentDirection.In
            )
            if is_input and value is not None:
                self._wire(value, f"{instance.name}.{port.name}")

    def _wire(self, value: Node, target: str) -> None:
        value = written(value)
        # A name that is only passed on may be a clock.
        if value.syntax is None or isinstance(value, ast.NamedValueExpression):
            return
        context = Context(guard=target, statement=self._operators.code(value))
        if value.type.bitWidth > 1:
            self._add(value, self._operators.as_driver(value), context)
        self._value(value, context)

    def _statement(self, node: Node, context: Context) -> None:
        if node is None:
            return
        if is_action(node):
            old = self._source.code(span_of(node.syntax))
            context = context._replace(statement=old)
            self._add(node, [Change("assignment", f"`{old}` is dropped")], context)
            self._expression(node.expr, context)
        elif node.kind == Statement.List:
            for each in node.list:
                self._statement(each, context)
        elif node.kind == Statement.Conditional and acts(node):
            test = node.conditions[0].expr
            code = self._operators.code(test)
            self._condition(test, context._replace(statement=code))
            self._statement(node.ifTrue, context._replace(guard=code))
            self._statement(node.ifFalse, context._replace(guard=f"else {code}"))
        elif node.kind == Statement.Case:
            for item in node.items:
                label = self._operators.code(item.expressions[0])
                self._statement(item.stmt, context._replace(guard=label))
            self._statement(node.defaultCase, context._replace(guard="default"))
        elif node.kind == Statement.Return and node.expr is not None:
            self._value(node.expr, context._replace(statement=self._operators.code(node.expr)))
        elif node.kind == Statement.VariableDeclaration and has_first_value(node.symbol):
            self._value(node.symbol.initializer, context._replace(statement=node.symbol.name))
        elif node.kind == Statement.Timed:
            self._statement(node.stmt, context)
        elif hasattr(node, "body"):  # a block, or a loop, whose head must stay constant
            self._statement(node.body, context)

    def _value(self, value: Node, context: Context) -> None:
        """What is assigned or returned. A single bit is as good as a condition."""
        kind = written(value).type
        is_bit = kind.bitWidth == 1 and not kind.isEnum and not kind.isStruct
        (self._condition if is_bit else self._expression)(value, context)

    def _condition(self, test: Node, context: Context) -> None:
        test = written(test)
        if test.syntax is not None:
            self._add(test, self._operators.as_condition(test), context)
        self._expression(test, context)

    def _expression(self, node: Node, context: Context) -> None:
        node = written(node)
        if node.syntax is not None and node.type.isIntegral:
            self._add(node, self._operators.anywhere(node), context)
        self._operands(node, context)

    def _operands(self, node: Node, context: Context) -> None:
        """Goes into the operands that need not be constant."""
        operands: list[Node] = []
        if isinstance(node, ast.AssignmentExpression):
            if not node.isLValueArg:
                self._operands(node.left, context)
                self._value(node.right, context)
        elif isinstance(node, ast.BinaryExpression):
            operands = [written(node.left), written(node.right)]
            for term in operands:
                if term.syntax is not None and term.type.isIntegral:
                    self._add(term, self._operators.as_term(term, operator_of(node)), context)
        elif isinstance(node, ast.ConditionalExpression):
            self._condition(node.conditions[0].expr, context)
            operands = [node.left, node.right]
        elif isinstance(node, SELECTS):
            self._operands(node.value, context)
            if isinstance(node, ast.ElementSelectExpression):
                operands = [node.selector]
            elif isinstance(node, ast.RangeSelectExpression):
                operands = (
                    [] if node.selectionKind == ast.RangeSelectionKind.Simple else [node.left]
                )
        elif isinstance(node, ast.CallExpression):
            operands = self._call(node)
        elif isinstance(node, ast.UnaryExpression | ast.ConversionExpression):
            operands = [node.operand]
        elif isinstance(node, ast.ConcatenationExpression):
            operands = list(node.operands)
        elif isinstance(node, ast.ReplicationExpression):
            operands = [node.concat]
        elif isinstance(node, ast.InsideExpression):
            operands = [node.left]
        elif isinstance(node, ast.StructuredAssignmentPatternExpression):
            operands = [it.expr for it in node.memberSetters]
        elif isinstance(node, ast.SimpleAssignmentPatternExpression):
            operands = list(node.elements)
        for operand in operands:
            self._expression(operand, context)

    def _call(self, call: Node) -> list[Node]:
        """Walks the function or task, and returns the arguments that the call spells out."""
        if call.isSystemCall:
            return list(call.arguments) if call.subroutineName in CIRCUIT_FUNCTIONS else []
        function = call.subroutine
        span = span_of(function.syntax)
        if span not in self._constant and self._is_new(span):
            self._statement(function.body, Context(function.name))
        return [
            it for it in call.arguments if not span.start <= it.sourceRange.start.offset < span.end
        ]


def all_mutants(
    source: Source, hardware: Source, top: str, configurations: Iterable[list[str]]
) -> list[Mutant]:
    """In the order of the text. `hardware` is the RTL as synthesis sees it.

    Each configuration lists the top module's parameters, as `Name=value`.
    """
    tree = parse(source)
    walker = Walker(source, constant_functions(tree))
    for parameters in configurations:
        compilation = elaborate(source, tree, top, parameters)
        walker.instance(compilation.getRoot().topInstances[0], None)

    synthesised = hardware.places_with_code()
    mutants: dict[str, Mutant] = {}  # by number
    for (span, change), site in sorted(walker.sites.items(), key=lambda it: it[0]):
        if (place := source.place(span.start)) not in synthesised:
            continue
        number = "".join("".join((site.unit, *site.context, change.shown)).split())
        # The same change to the same statement, further down, gets the next number of the chain.
        while (number := digest(number)[:8]) in mutants:
            pass
        name, homes = f"{site.unit}-{number}", tuple(site.homes)
        mutants[number] = Mutant(name, place, span, change, site.context.statement, homes)
    return list(mutants.values())
