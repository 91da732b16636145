"""From a folder of graphs to the weights of ARC and ARC+."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arc_core.detectors.base import WEIGHTS_FILE
from arc_core.detectors.profile import Profile
from arc_core.devices import choose_device
from arc_core.features import FEATURE_VERSION
from arc_core.nn.fusion import SIGNALS
from arc_core.nn.network import Architecture, ARCNetwork
from arc_core.progress import Progress, Step, silent
from arc_core.research.training.corpus import Lesson, balance, lessons
from arc_core.research.training.encoder import Rows, train_encoder
from arc_core.research.training.fusion import Episodes, cross_validate, fit_fusion

RECORD_FILE = "training.json"
HOLD_OUT_EVERY = 3  # families, for choosing the encoder's epoch


def pretrain(
    folder: Path,
    output: Path,
    architecture: Architecture | None = None,
    epochs: int = 40,
    generated_size: int = 4000,
    device: str = "auto",
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write the weights and a record of the run into `output`, and return the record.

    With no epochs, the encoder and attention stay as they start.
    """
    processor = choose_device(device)
    network = ARCNetwork(architecture or Architecture(), seed).to(processor)
    progress(Step("Reading graphs and planting anomalies", 0))
    taught = list(lessons(folder, generated_size, seed))
    output.mkdir(parents=True, exist_ok=True)
    profiles = [Profile(lesson.graph, network, processor, seed) for lesson in taught]

    held_out = list(dict.fromkeys(lesson.family for lesson in taught))[1::HOLD_OUT_EVERY]
    training: list[Rows] = []
    validation: list[Rows] = []
    for number, (lesson, profile) in enumerate(zip(taught, profiles, strict=True)):
        progress(Step("Aligning features", number / len(taught)))
        (validation if lesson.family in held_out else training).append(_rows(lesson, profile))
    curve = train_encoder(network, training, validation, epochs, seed, progress)

    episodes = []
    for number, lesson in enumerate(taught):
        progress(Step("Measuring the views", number / len(taught)))
        with torch.no_grad():
            episodes.append(Episodes.of(lesson, profiles.pop(0)))
    progress(Step("Training and validating the fusion", 0))
    table = cross_validate(episodes, seed)
    overall = table.T @ balance(taught)
    trained_is_better = bool(overall.filter(like="trained").sum() > overall.filter(like="plain").sum())
    if trained_is_better:
        network.fusion = fit_fusion(episodes, seed)

    record = {
        "architecture": asdict(network.architecture),
        "feature_version": FEATURE_VERSION,
        "seed": seed,
        "encoder": {
            "held_out_families": held_out,
            "epochs": epochs,
            "chosen_epoch": int(np.argmax(curve[1:])) + 1 if epochs else 0,
            "untrained_auroc": round(curve[0], 2),
            "trained_auroc": round(max(curve[1:], default=curve[0]), 2),
        },
        "fusion": {
            "shipped": "trained" if trained_is_better else "plain",
            "weights": {
                name: round(w, 3) for name, w in network.fusion.weigh(dict.fromkeys(SIGNALS, 1.0)).items()
            },
            "overall": overall.round(1).to_dict(),
            "by_family": table.groupby(np.array([f"{each.source}: {each.family}" for each in taught]))
            .mean()
            .round(1)
            .to_dict("index"),
        },
    }
    network.save(output / WEIGHTS_FILE, FEATURE_VERSION)
    (output / RECORD_FILE).write_text(json.dumps(record, indent=1) + "\n")
    progress(Step("Saved the weights", 1))
    return record


def _rows(lesson: Lesson, profile: Profile) -> Rows:
    labelled, odd = lesson.graph.positions(lesson.labels.index), lesson.labels.to_numpy()
    return Rows(
        torch.stack([step[labelled] for step in profile.steps()]), np.flatnonzero(~odd), np.flatnonzero(odd)
    )
