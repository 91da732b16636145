"""Figures as the papers print them: ARC (Liu et al., 2024) and LP-GAD (Tang, Liang and Zhang)."""

from math import nan

import pandas as pd

ARC_TESTS = ["Cora", "CiteSeer", "ACM", "BlogCatalog", "Facebook", "Weibo", "Reddit", "Amazon"]
ARC_TRAINING = ["PubMed", "Flickr", "Questions", "YelpChi"]

# Table 3 of ARC.
SIZES = pd.DataFrame(
    [
        [2708, 5429, 1433, 150],
        [3327, 4732, 3703, 150],
        [16484, 71980, 8337, 597],
        [5196, 171743, 8189, 300],
        [1081, 55104, 576, 25],
        [8405, 407963, 400, 868],
        [10984, 168016, 64, 366],
        [10244, 175608, 25, 693],
        [19717, 44338, 500, 600],
        [7575, 239738, 12047, 450],
        [48921, 153540, 301, 1460],
        [23831, 49315, 32, 1217],
    ],
    ARC_TESTS + ARC_TRAINING,
    ["nodes", "edges", "features", "anomalies"],
)

# Means in percent, graphs by variants. The gaps are cells that our text of the paper has lost.
ARC = {
    "auroc": pd.DataFrame(  # Tables 1, 2 and 5
        {
            "ARC": [87.45, 90.95, 79.88, 74.76, 67.56, 88.85, 60.04, 80.67],
            "w/o A": [80.65, 83.35, 79.29, 73.86, 62.80, 89.69, 54.60, 64.76],
            "w/o R": [37.44, 31.52, 61.83, 49.30, 20.38, 97.72, 52.94, 50.15],
            "w/o C": [47.39, 53.98, 54.24, 60.46, 48.86, 42.84, 51.03, 69.02],
        },
        ARC_TESTS,
    ),
    "auprc": pd.DataFrame(  # Tables 4 and 6
        {
            "ARC": [49.33, 45.77, 40.62, 36.06, 8.38, 64.18, 4.48, 44.25],
            "w/o A": [nan, 29.69, 29.13, 34.23, nan, 67.36, nan, 10.33],
            "w/o R": [6.98, 8.09, 4.95, 6.32, 1.50, 92.07, 3.59, 6.92],
            "w/o C": [nan, 8.93, 16.86, 26.87, nan, 12.21, nan, 13.09],
        },
        ARC_TESTS,
    ),
}

# Table 1 of LP-GAD: AUROC in percent.
LP_GAD = pd.DataFrame(
    {"LP-GAD": [82.95, 82.62, 86.89, 90.76, 93.80, 98.14]},
    ["BlogCatalog", "Flickr", "ACM", "Cora", "CiteSeer", "PubMed"],
)
