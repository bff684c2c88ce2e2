"""The generated mutants that ubft_add_simulator() offers for a user's core."""

import argparse
from pathlib import Path

from core import Core
from mutation.campaign import Campaign
from runner import exit_with


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("description", type=Path, help="what the build wrote about the core")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True)
    step = parser.add_mutually_exclusive_group(required=True)
    step.add_argument("--plant", type=Path, metavar="FILE", help="write the RTL with its mutants")
    step.add_argument("--hunt", type=Path, metavar="SIMULATOR", help="what was built from that")
    arguments = parser.parse_args()
    core = Core.read(arguments.description)
    campaign = Campaign(core, core.settings.mutants, arguments.out)
    if arguments.plant:
        campaign.plant(arguments.plant)
        return 0
    return campaign.finish(campaign.hunt(arguments.hunt))


if __name__ == "__main__":
    exit_with(main)
