"""Runs one cocotb test on a model that is already built: run.py MODEL TEST FOLDER.

The test reads its traffic from FOLDER, and leaves its CPU time there.
"""

import sys
from pathlib import Path
from xml.etree import ElementTree

from cocotb_tools.runner import get_runner


def main(model: Path, test: str, folder: Path) -> None:
    log = folder / "cocotb.log"
    passed = False
    try:
        results = get_runner("verilator").test(
            test_module=f"{model.name}_tests",
            test_filter=rf"\.{test}$",
            hdl_toplevel=model.name,
            hdl_toplevel_lang="verilog",
            build_dir=model,
            test_dir=folder,
            log_file=log,
        )
        case = ElementTree.parse(results).find(f".//testcase[@name='{test}']")
        passed = case is not None and len(case) == 0  # a failure or a skip adds a child element
    finally:
        if not passed and log.exists():
            sys.stderr.write(log.read_text())
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
