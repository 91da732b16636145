"""`python -m arc_core.research.synthetic sample_graphs` rewrites the samples."""

import argparse
from pathlib import Path

from arc_core.research.synthetic.sample_files import write_samples

parser = argparse.ArgumentParser(
    prog="python -m arc_core.research.synthetic", description="Write the sample graphs."
)
parser.add_argument("folder", type=Path, help="gets one folder of CSV files for each sample")
write_samples(parser.parse_args().folder)
