#!/usr/bin/env python3
"""Runs each benchmark case in fresh processes and prints ours beside its peers, as Markdown."""

import argparse
import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

OURS = "irranim"
# How far ours may be from what is right, or from the nearest peer, before its time does not count.
LIMITS = {"escaped": 0, "missed": 0, "hidden targets": 0, "not home": 0, "overlap": 0.02}
LIMITS |= {"deepest overlap": 0.02, "not at rest": 0}
AGREEMENT = {"hits": 0.01, "mean share": 0.01, "first cast": 0.01, "mean speed": 0.15, "nodes": 0}
AGREEMENT |= {"same outcome": 0.1, "mean length": 0.15}


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size or unit == "ns":
            return f"{seconds / size:.3g} {unit}" if seconds < 999.5 * size else f"{seconds / size:.0f} {unit}"


def remarks(checks):
    """What belongs beside a time, because a contestant could trade it for speed."""
    if "overlap" in checks:
        seconds = f"{checks['seconds to get home']:.1f} s"
        home = f"{checks['not home']:.0f} not home after {seconds}" if checks["not home"] else f"home in {seconds}"
        return f" ({home}, overlap {checks['overlap']:.1%})"
    if "not at rest" in checks:
        return f" (overlap {checks['deepest overlap']:.1%}, {checks['not at rest']:.0f} not at rest after 20 s)"
    if "deepest overlap" in checks:
        return f" (overlap {checks['deepest overlap']:.1%}, {checks['energy kept']:.2%} of the energy)"
    if "processor seconds" in checks:
        return f" ({duration(checks['processor seconds'])} of processor time)"
    return ""


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=command[0].parent).stdout


def run_once(program, case):
    text = output(program, f"--benchmark_filter=^{case}/iterations", "--benchmark_format=json")
    return json.loads(text[text.index("{") :])["benchmarks"][0]


def summarise(runs):
    result = {key[len("check ") :]: value for key, value in runs[0].items() if key.startswith("check ")}
    if "processor seconds" in result:
        result["processor seconds"] = statistics.median(run["check processor seconds"] for run in runs)
    slowest = statistics.median(run.get("slowest frame", 0) for run in runs)
    return {"time": statistics.median(run["real_time"] for run in runs) * 1e-9, "slowest": slowest, "checks": result}


def faults(work, ours, peers):
    for name, value in ours["checks"].items():
        wrong = value > LIMITS.get(name, value)
        if name in AGREEMENT and peers:
            wrong = all(abs(value - peer["checks"][name]) > AGREEMENT[name] * value for peer in peers.values())
        elif name == "energy kept":
            wrong = value > 1.0001 and "lift" not in work or value < 0.9999 and work.endswith("restitution 1")
        elif name == "degrees off":
            wrong = value > 0.01 and "a second" not in work
        if wrong:
            yield f"{work}: {name} is {value:g}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the benchmark programs are")
    parser.add_argument("--filter", default="", help="a regular expression for the cases, named work/contestant")
    parser.add_argument("--runs", type=int, default=5, help="processes for each case; the median counts")
    parser.add_argument("--checks", action="store_true", help="also print every contestant's checks")
    arguments = parser.parse_args()

    works = {}
    for program in sorted(arguments.folder.resolve().glob("irranim-bench-*")):
        for line in output(program, "--benchmark_list_tests").splitlines():
            work, contestant = line.split("/")[:2]
            if re.search(arguments.filter, f"{work}/{contestant}"):
                works.setdefault(work, {})[contestant] = program

    print("| Work | irranim | Slowest frame | Peers | Times faster |\n|---|---|---|---|---|")
    found = []
    for work, programs in works.items():
        # In turn, so that a slow spell of the machine falls on all alike.
        rounds = [{name: run_once(program, f"{work}/{name}") for name, program in programs.items()} for _ in range(arguments.runs)]
        peers = {name: summarise([each[name] for each in rounds]) for name in programs}
        if arguments.checks:
            print("\n".join(f"    {name}: {result['checks']}" for name, result in peers.items()), file=sys.stderr)
        ours = peers.pop(OURS, None)
        if ours:
            ranked = sorted(peers.items(), key=lambda item: item[1]["time"])
            others = ", ".join(f"{name} {duration(result['time'])}{remarks(result['checks'])}" for name, result in ranked)
            ratio = f"{ranked[0][1]['time'] / ours['time']:.2f}" if ranked else ""
            time = duration(ours["time"])
            if ours["time"] < 1e-9:  # The difference of two times, lost in their noise.
                time, ratio = "below the noise", ""
            time += remarks(ours["checks"])
            print(f"| {work} | {time} | {duration(ours['slowest']) if ours['slowest'] else ''} | {others} | {ratio} |", flush=True)
            found += faults(work, ours, peers)
    if found:
        sys.exit("Wrong results:\n" + "\n".join(found))


if __name__ == "__main__":
    main()
