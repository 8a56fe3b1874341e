#!/usr/bin/env python3
"""Estimates the kernels' inner loops on other CPUs with llvm-mca. A model's figure is no measurement.

usage: estimate.py LLVM-MCA FOLDER, where the folder holds BACKEND.s for each back end. scripts/estimate provides both.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ITERATIONS = 200


class Loop(NamedTuple):
    """The longest branch-free loop of a function, and the bytes of message that one pass of it is worth."""

    work: str
    function: str
    bytes_per_pass: float


def vector_loops(vec_len: int) -> list[Loop]:
    return [
        Loop("SM4, parallel", "sm4_long", 2 * 16 * vec_len * 4 / 32),  # two batches, 4 of 32 rounds
        Loop("uBlock-128/128, parallel", "sliced_batch", 16 * vec_len / 16),  # one batch, 1 of 16 rounds
        Loop("ZUC, one stream", "zuc_run", 4),
        Loop("ZUC, lanes", "zuc_run_lanes", 4 * min(2 * vec_len, 64)),  # 4 steps
        Loop("GHASH", "polyval_absorb", 256),
    ]


X86 = ("x86_64", ["icelake-server", "znver4"])
ARM = ("aarch64", ["neoverse-n1", "neoverse-n2", "tsv110"])
BACKENDS = {
    "gfni": (X86, [loop for loop in vector_loops(32) if loop.work.startswith(("SM4", "ZUC"))]),
    "avx512": (X86, vector_loops(64)),
    "neon": (ARM, vector_loops(16)),
    "sm4e": (("aarch64", ["neoverse-n2"]), [Loop("SM4, parallel", "sm4_encrypt", 8 * 16)]),
}
BRANCH = re.compile(r"\s(?:j\w+|b|b\.?(?:eq|ne|cs|cc|hi|ls|ge|gt|le|lt)|cbn?z|tbn?z)\s.*?(\.L\d+)$")


def longest_loop(assembly: str, function: str) -> list[str]:
    found = re.search(rf"^{function}(?:\.[\w.]+)?:\n(.*?)\.size", assembly, re.MULTILINE | re.DOTALL)
    if not found:
        sys.exit(f"estimate.py: no function {function}")
    loops = []
    block: list[str] = []
    for line in found[1].splitlines():
        block.append(line)
        if branch := BRANCH.search(line):
            if f"{branch[1]}:" in block:
                body = block[block.index(f"{branch[1]}:") : -1]
                loops.append([x for x in body if re.match(r"\t[a-z]", x)])
            block = []
    if not loops:
        sys.exit(f"estimate.py: {function} has no loop without branches")
    return max(loops, key=len)


def cycles_per_pass(mca: str, triple: str, cpu: str, loop: list[str]) -> float:
    command = [mca, f"-mtriple={triple}", f"-mcpu={cpu}", f"-iterations={ITERATIONS}", "-all-views=0", "-summary-view"]
    if triple == "aarch64":
        command.append("-mattr=+aes,+sm4")
    report = subprocess.run(command, input="\n".join(loop), text=True, stdout=subprocess.PIPE, check=True).stdout
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / ITERATIONS


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print("| Back end | Inner loop | Instructions | Estimated cycles per byte |\n|---|---|--:|---|")
    for backend, ((triple, cpus), loops) in BACKENDS.items():
        assembly = (Path(sys.argv[2]) / f"{backend}.s").read_text()
        for loop in loops:
            body = longest_loop(assembly, loop.function)
            cycles = {cpu: cycles_per_pass(sys.argv[1], triple, cpu, body) / loop.bytes_per_pass for cpu in cpus}
            figures = ", ".join(f"{cpu} {value:.2f}" for cpu, value in cycles.items())
            print(f"| `{backend}` | {loop.work} | {len(body)} | {figures} |")


if __name__ == "__main__":
    main()
