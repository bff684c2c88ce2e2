"""The mutants of small modules, and their proofs. Skipped without pyslang."""

import importlib.util
import unittest

from mutation.proof import is_equivalent
from mutation.source import Source
from stage import Failed, Missing
from synth import find_yosys

PORTS = "input logic clk, a, b, input logic [3:0] x, y, output logic p, output logic [3:0] q"


def module(body, before=""):
    text = f'`line 1 "top.sv" 0\n{before}module top #(N = 3) ({PORTS});\n{body}\nendmodule\n'
    return Source(text.encode())


def mutants(source, hardware=None):
    from mutation.sites import all_mutants

    return all_mutants(source, hardware or source, "top", [["N=3"], ["N=5"]])


def changes(body, before=""):
    return [it.change.shown for it in mutants(module(body, before))]


needs_slang = unittest.skipUnless(importlib.util.find_spec("pyslang"), "pyslang is missing")


@needs_slang
class Listing(unittest.TestCase):
    def test_every_kind_of_change(self):
        self.assertCountEqual(
            changes("always_ff @(posedge clk) if (a && !b) q <= x + 4'd1;"),
            [
                "`a && !b` is always 0",
                "`a && !b` is always 1",
                "`a && !b` is negated",
                "`a && !b` gets `||` for `&&`",
                "`a` is dropped from its `&&`",
                "`!b` is dropped from its `&&`",
                "`!b` loses its `!`",
                "`q <= x + 4'd1;` is dropped",
                "`x + 4'd1` gets `-` for `+`",
                "`x` is dropped from its `+`",
                "`4'd1` becomes `4'd1 + 1`",
                "`4'd1` becomes `4'd1 - 1`",
            ],
        )

    def test_leaves_checks_and_constants_alone(self):
        body = """
            function automatic int twice(int n); return n + n; endfunction
            localparam int M = twice(N) - 1;
            wire clock = clk;  // µ
            always_ff @(posedge clock) if (a) begin assert (x != 1); $display(x + 1); end
            cover property (@(posedge clk) a && b);
            initial p = 1'b0;
            always_comb for (int i = 0; i < 2 + 1; i++) q[1:0] = {2{twice(i)}};"""
        self.assertEqual(changes(body), ["`q[1:0] = {2{twice(i)}};` is dropped"])

    def test_leaves_out_what_synthesis_does_not_see(self):
        both = "always_comb q = x;\n"
        found = mutants(module(both + "always_comb p = a;"), hardware=module(both))
        self.assertEqual([it.place for it in found], [("top.sv", 2)])

    def test_covers_every_size(self):
        body = "if (N == 5) begin : g always_comb q = x; end"
        (found,) = mutants(module(body))
        self.assertEqual([it.module for it in found.homes], [("top", ("N=5",))])

    def test_names_survive_other_edits(self):
        def names(body):
            return {it.name for it in mutants(module(f"always_ff @(posedge clk) begin {body} end"))}

        old = names("if (a) q <= x; if (a) q <= x;")
        self.assertEqual(len(old), 8)
        new = names("\nif (b) q <= x;\nif ( a )\n  q<=x; if (a) q <= x;")
        self.assertEqual(new - old, names("if (b) q <= x;"))
        self.assertLess(old, new)

    def test_an_error_names_its_line(self):
        with self.assertRaisesRegex(Failed, "top.sv:3: .*nothing"):
            changes("\nassign p = nothing;")


@needs_slang
class Proofs(unittest.TestCase):
    def proved(self, body, before=""):
        try:
            yosys = find_yosys()
        except Missing:
            self.skipTest("Yosys is missing")
        source = module(body, before)
        return [it.change.shown for it in mutants(source) if is_equivalent(source, it, yosys)]

    def test_a_redundant_term(self):
        body = "always_ff @(posedge clk) if (a) p <= a && b;"
        self.assertEqual(self.proved(body), ["`a` is dropped from its `&&`"])

    def test_holds_for_every_size(self):
        expected = ["`N` becomes `N + 1`", "`5` becomes `5 - 1`"]
        self.assertEqual(self.proved("assign p = N < 5;"), expected)

    def test_sees_resets_memories_and_clocks(self):
        body = """
            logic [3:0] words[16], later, unused;
            wire gated = clk & b;
            always_ff @(posedge gated) begin
              words[x] <= y; later <= words[y]; q <= later; unused <= x;
              if (a) later <= '0;
            end"""
        self.assertEqual(self.proved(body), ["`unused <= x;` is dropped"])

    def test_a_function_counts_in_each_caller(self):
        before = """
            function automatic logic both(logic l, r); return l && r; endfunction
            module inner (input logic i, output logic o); assign o = both(i, 1'b1); endmodule\n"""
        body = "inner u (.i(a), .o(p));"
        self.assertEqual(self.proved(body, before), ["`r` is dropped from its `&&`"])
        self.assertEqual(self.proved(body + "assign q[0] = both(a, b);", before), [])

    def test_a_parent_may_tie_an_input(self):
        before = "module inner (input logic i, on, output logic o); assign o = i && on; endmodule\n"
        tied = "inner u (.i(a), .on(1'b1), .o(p));"
        self.assertEqual(self.proved(tied, before), ["`on` is dropped from its `&&`"])
        self.assertEqual(self.proved(tied + "inner v (.i(a), .on(b), .o(q[0]));", before), [])

    def test_initial_values_are_not_taken_for_unknown(self):
        for values in ("= 4'd5;", "; initial step = 4'd5;"):
            self.assertEqual(self.proved(f"logic [3:0] step {values} assign q = x + step;"), [])
        rom = 'logic [3:0] rom[16]; initial $readmemh("rom.dat", rom);'
        self.assertEqual(self.proved(rom + "always_ff @(posedge clk) q <= rom[x + y];"), [])
