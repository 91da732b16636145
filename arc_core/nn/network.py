"""The pretrained parts of ARC and ARC+, and their weights on disk."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from arc_core.errors import WeightsError
from arc_core.nn.attention import CrossAttention
from arc_core.nn.encoder import ResidualEncoder
from arc_core.nn.fusion import Fusion

REMEDY = "Install ARC Workbench again, or make new weights with `arc-gad pretrain FOLDER`."


@dataclass(frozen=True)
class Architecture:
    widths: tuple[int, ...] = (64, 128, 64)  # aligned features, hidden layers, output
    hops: int = 2


AUTHORS_SIZE = Architecture(widths=(64, 1024, 1024, 1024))


class ARCNetwork(nn.Module):
    def __init__(self, architecture: Architecture, seed: int = 0) -> None:
        super().__init__()
        self.architecture = architecture
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.encoder = ResidualEncoder(architecture.widths)
        self.attention = CrossAttention((architecture.hops + 1) * architecture.widths[-1])
        self.fusion = Fusion()

    @property
    def checksum(self) -> str:
        digest = hashlib.sha256()
        for _, tensor in sorted(self.state_dict().items()):
            digest.update(tensor.cpu().numpy().tobytes())
        return digest.hexdigest()

    def save(self, path: Path, feature_version: int) -> None:
        record = {**asdict(self.architecture), "feature_version": feature_version, "sha256": self.checksum}
        record["signals"] = list(self.fusion.log_weights)
        save_file(self.state_dict(), path, metadata={"arc": json.dumps(record)})

    @classmethod
    def load(cls, path: Path, feature_version: int) -> ARCNetwork:
        """The network in the file at `path`; a `WeightsError` unless it is whole and of `feature_version`."""
        try:
            with safe_open(path, "pt") as file:
                record = json.loads(file.metadata()["arc"])
            if (version := record["feature_version"]) != feature_version:
                raise WeightsError(
                    f"The weights {path} were trained on version {version} of the features, "
                    f"and this release makes version {feature_version}. {REMEDY}"
                )
            network = cls(Architecture(tuple(record["widths"]), record["hops"]))
            network.fusion = Fusion(record["signals"])
            network.load_state_dict(load_file(path))
            intact = network.checksum == record["sha256"]
        except FileNotFoundError as error:
            raise WeightsError(f"The weights {path} are missing. {REMEDY}") from error
        except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise WeightsError(f"The weights {path} are damaged. {REMEDY}") from error
        if not intact:
            raise WeightsError(f"The weights {path} are damaged: their checksum differs. {REMEDY}")
        return network.requires_grad_(False)
