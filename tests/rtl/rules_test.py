"""The rules of docs/protocol.md, and the comments of rtl/ that cite them, must agree."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROTOCOL = ROOT / "docs/protocol.md"
SOURCES = sorted((ROOT / "rtl").rglob("*.sv"))
RULES = [int(it) for it in re.findall(r"^- \*\*R(\d+)\. ", PROTOCOL.read_text(), re.MULTILINE)]


def cited_in(text: str) -> set[int]:
    return {int(it) for it in re.findall(r"\bR(\d+)\b", text)}


def without_assertions(source: Path) -> str:
    return re.sub(r"`ifndef SYNTHESIS.*?`endif", "", source.read_text(), flags=re.DOTALL)


class Rules(unittest.TestCase):
    def test_they_are_numbered_from_one_in_order(self) -> None:
        self.assertTrue(RULES)
        self.assertEqual(RULES, list(range(1, len(RULES) + 1)))

    def test_each_is_cited_where_a_module_carries_it_out(self) -> None:
        modules = [it for it in SOURCES if not it.stem.endswith("_pkg")]
        cited = cited_in("\n".join(map(without_assertions, modules)))
        self.assertEqual(set(RULES) - cited, set(), "no module cites these rules")

    def test_each_one_that_is_cited_exists(self) -> None:
        for file in [*SOURCES, PROTOCOL, ROOT / "docs/rtl.md"]:
            with self.subTest(file=str(file.relative_to(ROOT))):
                unknown = cited_in(file.read_text()) - set(RULES)
                self.assertEqual(unknown, set(), "there are no such rules")


if __name__ == "__main__":
    unittest.main()
