"""`make bench` runs every benchmark, and `make bench ARGS="descent growth"` those named."""

import importlib
import sys

SUITES = (
    "landscapes",
    "descent",
    "typed_losses",
    "overfitting",
    "networks",
    "growth",
    "reading",
    "choosing",
    "arrivals",
    "checking",
    "browser",
    "delivery",
    "inside_a_step",
    "classroom",
    "release",
    "memory",
)

print("| work | result | target | met |\n| --- | --- | --- | --- |")
for suite in sys.argv[1:] or SUITES:
    for work, result, target, met in importlib.import_module(f"benchmarks.{suite}").measure():
        print(f"| {work} | {result} | {target} | {'yes' if met else '**no**'} |", flush=True)
