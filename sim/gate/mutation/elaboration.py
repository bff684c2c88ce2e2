"""The RTL as slang parses and elaborates it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyslang
from pyslang import ast, syntax

from mutation.mutant import Scope
from mutation.source import Source, Span
from stage import Failed

Node = Any  # of slang's syntax or of its elaborated tree
Kind = syntax.SyntaxKind

# Syntax that must be constant: the whole node, or these of its members.
CONSTANT_PARTS = {
    Kind.ParameterDeclaration: (),
    Kind.ParameterValueAssignment: (),
    Kind.DefParam: (),
    Kind.VariableDimension: (),
    Kind.EnumType: (),
    Kind.SimpleRangeSelect: (),
    Kind.AscendingRangeSelect: ("right",),
    Kind.DescendingRangeSelect: ("right",),
    Kind.MultipleConcatenationExpression: ("expression",),
    Kind.CastExpression: ("left",),
    Kind.IfGenerate: ("condition",),
    Kind.CaseGenerate: ("condition",),
    Kind.LoopGenerate: ("initialExpr", "stopExpr", "iterationExpr"),
    Kind.ForLoopStatement: ("stopExpr",),  # or Verilator could not unroll the loop
}


def span_of(node: Node) -> Span:
    """Of a node of syntax, without the brackets around it."""
    while node.kind == Kind.ParenthesizedExpression:
        node = node.expression
    return Span(node.sourceRange.start.offset, node.sourceRange.end.offset)


def unit_of(node: Node) -> str:
    """The module, interface or package around a node of syntax."""
    while node is not None and not isinstance(node, syntax.ModuleDeclarationSyntax):
        node = node.parent
    return str(node.header.name.valueText) if node is not None else "unit"


def nodes_in(root: Node, *kinds: Node) -> list[Node]:
    found: list[Node] = []
    root.visit(lookup_table=dict.fromkeys(kinds, found.append))
    return found


def parse(source: Source) -> Node:
    ascii_only = source.text.encode("ascii", errors="replace").decode()
    return syntax.SyntaxTree.fromText(ascii_only)


def elaborate(source: Source, tree: Node, top: str, parameters: list[str]) -> Node:
    options = ast.CompilationOptions()
    options.topModules = {top}
    options.paramOverrides = parameters
    options.defaultTimeScale = pyslang.TimeScale.fromString("1ps/1ps")
    flags = ast.CompilationFlags
    options.flags = flags.AllowUseBeforeDeclare | flags.RelaxEnumConversions
    compilation = ast.Compilation(pyslang.Bag([options]))
    compilation.addSyntaxTree(tree)
    # Code with an error would silently get no mutants.
    for diagnostic in compilation.getAllDiagnostics():
        if diagnostic.isError():
            file, line = source.place(diagnostic.location.offset)
            cause = pyslang.DiagnosticEngine(tree.sourceManager).formatMessage(diagnostic)
            raise Failed(f"{file}:{line}: slang, which finds the mutants, says: {cause}")
    return compilation


def scope_of(body: Node) -> Scope:
    def value(it: Node) -> object:
        return it.value if isinstance(it, ast.ParameterSymbol) else it.targetType.type.canonicalType

    chosen = (it for it in body.parameters if not it.isLocalParam)
    return Scope(body.definition.name, tuple(f"{it.name}={value(it)}" for it in chosen))


def constant_functions(tree: Node) -> set[Span]:
    """The functions that elaboration may run. A switch cannot go there."""
    by_name = defaultdict(list)
    for function in nodes_in(tree.root, Kind.FunctionDeclaration):
        by_name[function.prototype.name.getLastToken().valueText].append(function)

    def called_in(node: Node) -> Iterator[Node]:
        for call in nodes_in(node, Kind.InvocationExpression):
            named = by_name[call.left.getLastToken().valueText]
            yield from [it for it in named if unit_of(it) == unit_of(call)] or named

    pending = [
        part
        for node in nodes_in(tree.root, *CONSTANT_PARTS)
        for part in [getattr(node, it) for it in CONSTANT_PARTS[node.kind]] or [node]
        if part is not None
    ]
    found = set()
    while pending:
        for function in called_in(pending.pop()):
            if span_of(function) not in found:
                found.add(span_of(function))
                pending.append(function)
    return found
