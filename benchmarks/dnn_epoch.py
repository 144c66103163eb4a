"""An epoch of the DNN, beside a plain Lightning `DataLoader` loop on the same network and batches.

Usage: python benchmarks/dnn_epoch.py [ROWS]
"""

import sys
import time
from functools import partial

import numpy as np
import pytorch_lightning as lightning
import torch
from scipy import sparse
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from stock_news.models.dnn import batch
from stock_news.models.networks import Dnn
from stock_news.models.training import train
from stock_news.parameters.papers import TrainingParameters

DENSE, KEYWORDS, KEYWORDS_PER_ROW, LAYERS = 123, 2000, 12, [1024, 1024, 1024]
SETTINGS = TrainingParameters(
    epochs=1, patience=1000, batch_size=200, learning_rate=3e-4, max_rows=10**9
)


class Plain(lightning.LightningModule):
    """The same function of the same inputs, with an ordinary first layer."""

    def __init__(self) -> None:
        super().__init__()
        rest = Dnn(DENSE, KEYWORDS, LAYERS).rest
        self.network = nn.Sequential(nn.Linear(DENSE + KEYWORDS, LAYERS[0]), rest)

    def training_step(self, batch: list[torch.Tensor]) -> torch.Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self.network(batch[0]), batch[1])

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), SETTINGS.learning_rate)


def main(rows: int = 40_000) -> None:
    random = np.random.default_rng(0)
    dense, up = random.normal(size=(rows, DENSE)).astype("float32"), random.random((rows, 1)) < 0.5
    words = sparse.random_array(
        (rows, KEYWORDS), density=KEYWORDS_PER_ROW / KEYWORDS, dtype="float32", rng=random
    ).tocsr()
    table = TensorDataset(torch.tensor(np.c_[dense, words.toarray()]), torch.tensor(up).float())

    def plain() -> None:
        trainer = lightning.Trainer(max_epochs=1, devices=1, barebones=True)
        trainer.fit(Plain(), DataLoader(table, SETTINGS.batch_size, shuffle=True))

    def ours(mixed_precision: bool) -> None:
        build, inputs = partial(Dnn, DENSE, KEYWORDS, LAYERS), partial(batch, dense, words)
        train(build, inputs, up, (np.arange(rows), np.arange(10)), SETTINGS, 0, mixed_precision)

    runs = {
        "Plain": plain,
        "Ours": partial(ours, mixed_precision=True),
        "Ours, as on a CPU without bfloat16": partial(ours, mixed_precision=False),
    }
    best = dict.fromkeys(runs, np.inf)
    for name in [*runs] * 3:
        started = time.perf_counter()
        runs[name]()
        best[name] = min(best[name], time.perf_counter() - started)
    for name, seconds in best.items():
        print(f"{name}: {seconds:.1f} s, {best['Plain'] / seconds:.2f}x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
