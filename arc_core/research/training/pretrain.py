"""From a folder of graphs to the weights of ARC and ARC+."""

from __future__ import annotations

import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arc_core.detectors.base import WEIGHTS_FILE
from arc_core.detectors.profile import Profile
from arc_core.devices import choose_device
from arc_core.features import FEATURE_VERSION
from arc_core.nn.fusion import Fusion
from arc_core.nn.network import Architecture, ARCNetwork
from arc_core.progress import Progress, Step, silent
from arc_core.research.training.corpus import Dataset, balance, training_corpus
from arc_core.research.training.encoder import LabelledNodes, train_encoder, validate
from arc_core.research.training.fusion import Episodes, cross_validate, fit_fusion, signal_names

RECORD_FILE = "training.json"
HOLD_OUT_EVERY = 3  # families, for choosing the encoder's epoch

log = logging.getLogger(__name__)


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

    Args:
        folder: Labelled graphs, and clean ones into which anomalies are injected.
        output: The folder to write.
        architecture: By default the small one that is shipped.
        epochs: Steps for the encoder and the attention. With none, they stay as they start.
        generated_size: The nodes of each generated graph.
        device: As for a detector.
        seed: Fixes the generated graphs, the starting weights and the sampling.
        progress: Is called with each `Step`.
    """
    processor = choose_device(device)
    network = ARCNetwork(architecture or Architecture(), seed).to(processor)
    progress(Step("Reading graphs and planting anomalies", 0))
    corpus = list(training_corpus(folder, generated_size, seed))
    log.info("Pre-training on %d graphs", len(corpus))
    output.mkdir(parents=True, exist_ok=True)
    profiles = [Profile(dataset.graph, network, processor, seed) for dataset in corpus]

    held_out = list(dict.fromkeys(dataset.family for dataset in corpus))[1::HOLD_OUT_EVERY]
    training: list[LabelledNodes] = []
    validation: list[LabelledNodes] = []
    for number, (dataset, profile) in enumerate(zip(corpus, profiles, strict=True)):
        progress(Step("Aligning features", number / len(corpus)))
        (validation if dataset.family in held_out else training).append(_labelled_nodes(dataset, profile))
    untrained = validate(network, validation, seed)
    epoch = train_encoder(network, training, validation, epochs, seed, progress)

    episodes = []
    for number, dataset in enumerate(corpus):
        progress(Step("Measuring the views", number / len(corpus)))
        with torch.no_grad():
            episodes.append(Episodes.of(dataset, profiles.pop(0)))
    progress(Step("Training and validating the fusion", 0))
    table = cross_validate(episodes, seed)
    overall = table.T @ balance(corpus)
    trained_is_better = bool(overall.filter(like="trained").sum() > overall.filter(like="plain").sum())
    network.fusion = fit_fusion(episodes, seed) if trained_is_better else Fusion()

    record = {
        "architecture": asdict(network.architecture),
        "feature_version": FEATURE_VERSION,
        "seed": seed,
        "encoder": {
            "held_out_families": held_out,
            "epochs": epochs,
            "chosen_epoch": epoch,
            "untrained_auroc": round(untrained, 2),
            "trained_auroc": round(validate(network, validation, seed), 2),
        },
        "fusion": {
            "shipped": "trained" if trained_is_better else "plain",
            "weights": {
                name: round(w, 3)
                for name, w in network.fusion.weigh(dict.fromkeys(signal_names(episodes), 1.0)).items()
            },
            "overall": overall.round(1).to_dict(),
            "by_family": table.groupby(np.array([f"{each.source}: {each.family}" for each in corpus]))
            .mean()
            .round(1)
            .to_dict("index"),
        },
    }
    network.save(output / WEIGHTS_FILE, FEATURE_VERSION)
    (output / RECORD_FILE).write_text(json.dumps(record, indent=1) + "\n")
    progress(Step("Saved the weights", 1))
    return record


def _labelled_nodes(dataset: Dataset, profile: Profile) -> LabelledNodes:
    labelled, odd = dataset.graph.positions(dataset.labels.index), dataset.labels.to_numpy()
    return LabelledNodes(
        torch.stack([step[labelled] for step in profile.steps()]), np.flatnonzero(~odd), np.flatnonzero(odd)
    )
