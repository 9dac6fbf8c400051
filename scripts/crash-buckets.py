"""Checks that ClusterFuzz puts the logs of each argument, and no others, into one bucket.

Usage: crash-buckets.py A.log,B.log C.log ...
"""

import sys
from itertools import combinations
from pathlib import Path

from clusterfuzz.stacktraces import StackParser


def bucket_of(log: str) -> tuple[str, str]:
    crash = StackParser(fuzz_target="tce").parse(Path(log).read_text(errors="replace"))
    print(f"{Path(log).stem}: {crash.crash_type}: {' < '.join(crash.crash_state.split())}")
    java_frames = [frame for frame in crash.crash_state.split() if frame.startswith(("org.", "java.", "tce."))]
    if crash.crash_type != "Uncaught exception" or len(java_frames) != 3:
        sys.exit(f"ClusterFuzz does not find three Java frames in {log}")
    return crash.crash_type, crash.crash_state


def main(groups: list[str]) -> None:
    buckets = {group: {bucket_of(log) for log in group.split(",")} for group in groups}
    for group, found in buckets.items():
        if len(found) > 1:
            sys.exit(f"one bug has several buckets: {group}")
    for first, second in combinations(groups, 2):
        if buckets[first] == buckets[second]:
            sys.exit(f"two bugs share a bucket: {first} and {second}")


if __name__ == "__main__":
    main(sys.argv[1:])
