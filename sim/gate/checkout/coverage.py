"""Coverage of our own core, which is built for it with three replicas only."""

import rtl_coverage
from checkout.tree import BUILD, build, our_core, scenarios_for_three
from stage import Failed, Job


def coverage(job: Job) -> str:
    build(job, "ubft-sim-coverage")
    simulator = BUILD / "partial/ubft-sim-coverage"
    figures = rtl_coverage.coverage(
        our_core(), simulator, job, scenarios_for_three(), "--replicas=3"
    )
    if figures.endswith(" of 0 cover points"):
        raise Failed(f"{figures}, though the core has some")
    return figures
