import argparse
import contextlib
import io
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from checkout.tree import ROOT
from rtl_coverage import read_counts
from runner import run_stages
from settings import Settings, read_settings
from stage import BadSettings, from_apt
from synth import find_yosys


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


STAGES = {
    "good": lambda job: job.run("echo", "fine", or_fail="no").strip(),
    "bad": lambda job: job.run("sh", "-c", r"printf '<b>\033\377'; false", or_fail="a <reason>"),
    "lacking": lambda job: from_apt("no-such-program"),
    "yosys": lambda job: find_yosys(),
}


class Runner(InFolder):
    def run_gate(self, *names):
        printed = io.StringIO()
        arguments = argparse.Namespace(stages=names, out=self.folder, junit=None)
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
            return run_stages(STAGES, arguments), printed.getvalue()

    def test_a_failure_stops_no_other_stage_and_stays_text(self):
        code, table = self.run_gate("lacking", "bad", "good")
        self.assertEqual(code, 1)
        self.assertRegex(table, r"good +pass .* fine\nbad +FAIL .* a <reason>\nlacking +FAIL")
        failure = ElementTree.parse(self.folder / "junit.xml").find("*/*[@name='bad']/failure")
        self.assertTrue(failure.text.endswith("<b>?\ufffd"))

    def test_a_stage_runs_alone(self):
        code, table = self.run_gate("good")
        self.assertEqual((code, table.count(" s  "), table[-5:]), (0, 1, "PASS\n"))

    def test_a_missing_tool_fails_and_says_how_to_get_it(self):
        with mock.patch.dict(os.environ, PATH="", UBFT_YOSYS="/bin/true"):
            code, table = self.run_gate("lacking", "yosys")
        self.assertEqual(code, 3)
        self.assertIn("apt install no-such-program", table)
        self.assertIn("conda-forge yosys", table)

    def test_a_misspelled_stage_is_refused(self):
        with self.assertRaisesRegex(BadSettings, "did you mean 'good'"):
            self.run_gate("god")


class SettingsFile(InFolder):
    def read(self, text):
        (self.folder / "gate.toml").write_bytes(text)
        return read_settings(self.folder / "gate.toml")

    def test_reads_as_editors_save_it(self):
        self.assertEqual(self.read(b"\xef\xbb\xbf[synth]\r\nluts = 1_000").synth.luts, 1000)
        self.assertEqual(read_settings(self.folder / "absent.toml"), Settings())

    def test_reads_what_a_release_stored(self):
        settings = read_settings(ROOT / "tests/release/0.1.0/gate.toml")
        self.assertEqual((settings.curves.max_in_flight, settings.synth.luts), (4, 760))

    def test_mistakes_are_named_with_their_line(self):
        for text, message in (
            (b"# lut\n[synth]\nlut = 5", "gate.toml:3: unknown key 'lut'; did you mean 'luts'"),
            (b"[synth]\nluts = '5'", ":2: `luts` must be a whole number"),
            (b"[synth]\nluts = true", "whole number"),
            (b"[curves]\ntolerance = nan", "a number, from 0"),
            (b"[regress]\nscenarios = 'a'", "a list such as"),
            (b"[[lint]]", r"a table, written \[lint\]"),
            (b"[synth", "not TOML"),
            (b"a = " + b"[" * 9999, "not TOML"),
            (b"#" * 99999, "limit of 64 KiB"),
        ):
            with self.subTest(message), self.assertRaisesRegex(BadSettings, message):
                self.read(text)


class Coverage(InFolder):
    def test_instances_add_up_and_a_line_needs_all_of_its_branches(self):
        def point(page, comment, lines, hits):
            keys = {"f": "a.sv", "l": 1, "n": 1, "page": page, "o": comment, "S": lines}
            return "C '" + "".join(f"\1{key}\2{it}" for key, it in keys.items()) + f"' {hits}\n"

        (self.folder / "1.dat").write_text(
            point("v_branch", "if", "1-2", 0)
            + point("v_branch", "if", "1-2", 3)
            + point("v_branch", "else", "2,4", 0)
            + point("v_user", "rare", "", 0)
        )
        lines, points = read_counts([self.folder / "1.dat"], ROOT)
        file = ROOT / "a.sv"
        self.assertEqual(dict(lines), {(file, 1): 3, (file, 2): 0, (file, 4): 0})
        self.assertEqual(dict(points), {"rare at a.sv:1": 0})
