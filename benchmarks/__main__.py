import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

import torch

from arc_core.devices import choose_device, device_name

# Each is imported only if chosen, so that the engine's parts need neither Streamlit nor a browser.
PARTS = {
    "engine": "engine.run",
    "shapes": "engine.run_shapes",
    "peer": "engine.run_peer",
    "events": "events.run",
    "command": "command.run",
    "investigate": "investigate.run",
    "monitoring": "monitoring.run",
    "browser": "browser.run",
    "huge": "command.run_huge",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time the workbench.")
parser.add_argument(
    "--parts", nargs="+", choices=PARTS, help="default: all but huge; on a GPU, engine and shapes"
)
parser.add_argument("--device", default="cpu")
parser.add_argument(
    "--graphs", type=Path, default=Path("../shared/graphs/dev"), help="folder of the public .mat graphs"
)
flags = parser.parse_args()

device = choose_device(flags.device)
print(f"{device_name(device)}, {os.cpu_count()} cores, {platform.machine()}, torch {torch.__version__}")
for part in flags.parts or list(PARTS)[: -1 if device.type == "cpu" else 2]:
    module, function = PARTS[part].split(".")
    for title, table in getattr(import_module(f"benchmarks.{module}"), function)(flags.graphs, device):
        print(f"\n{title}\n{table.to_string(float_format='{:.3g}'.format)}", flush=True)
