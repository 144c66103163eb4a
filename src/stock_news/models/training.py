"""Trains any of the networks on Lightning, and runs them. Import it late: it loads torch."""

import logging
import math
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pytorch_lightning as lightning
import torch

from stock_news.errors import Skip
from stock_news.parameters.papers import TrainingParameters

logger = logging.getLogger(__name__)

Inputs = Callable[[np.ndarray], tuple[np.ndarray, ...]]
"""Gives the arguments of a network for the rows with the given numbers."""
Weights = dict[str, np.ndarray]

_INFERENCE_BATCH = 512
_PROGRESS_SECONDS = 10
_LEAST_STEPS, _MOST_STEPS = 16, 100
"""Between two checks on the validation rows: small inputs get smaller batches."""


def train(
    build: Callable[[], torch.nn.Module],
    inputs: Inputs,
    labels: np.ndarray,
    rows: tuple[np.ndarray, np.ndarray],
    settings: TrainingParameters,
    seed: int,
    mixed_precision: bool = False,
) -> Weights:
    """The weights that did best on the validation rows, after Adam on the training rows.

    `rows` holds the numbers of each. Boolean `labels` are fitted by cross-entropy on logits,
    others by squared error. With `mixed_precision`, a CPU that has bfloat16 multiplies in it, at
    twice the speed; the weights and their updates stay in float32.
    """
    training, validation = rows
    size = min(settings.batch_size, math.ceil(len(training) / _LEAST_STEPS))
    batches = _Batches(inputs, labels, training, size, np.random.default_rng(seed))
    loss = torch.nn.BCEWithLogitsLoss() if labels.dtype == bool else torch.nn.MSELoss()
    has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16") and not torch.cuda.is_available()
    if mixed := mixed_precision and has_bfloat16:
        logger.info("Training in mixed precision, as this CPU has bfloat16.")
    with torch.random.fork_rng(), _quiet():
        torch.manual_seed(seed)
        learner = _Learner(build(), loss, settings)
        trainer = lightning.Trainer(
            devices=1,
            precision="bf16-mixed" if mixed else "32-true",
            max_epochs=settings.epochs,
            val_check_interval=len(batches) // math.ceil(len(batches) / _MOST_STEPS),
            deterministic="warn" if torch.cuda.is_available() else None,
            barebones=True,
        )
        trainer.fit(learner, batches, _Batches(inputs, labels, validation, _INFERENCE_BATCH))
    if not learner.best_weights:
        raise Skip("its training diverged. Lower its learning_rate.")
    return learner.best_weights


def infer(
    build: Callable[[], torch.nn.Module], weights: Weights, inputs: Inputs, rows: np.ndarray
) -> np.ndarray:
    """The network's outputs, a row for each of `rows`.

    Every batch has the same shape, because rounding depends on it: otherwise rows added at the end
    would change the last bits of earlier outputs.
    """
    with torch.device("meta"):
        network = build().eval()
    network.load_state_dict({k: torch.tensor(v) for k, v in weights.items()}, assign=True)
    padded = np.r_[rows, np.zeros(_INFERENCE_BATCH - len(rows) % _INFERENCE_BATCH, int)]
    with torch.inference_mode():
        outputs = [
            network(*map(torch.from_numpy, inputs(batch))).numpy().copy()
            for batch in padded.reshape(-1, _INFERENCE_BATCH)
        ]
    return np.concatenate(outputs)[: len(rows)].astype(float)


class _Batches:
    """Cuts whole batches from arrays, where a DataLoader would fetch and stack row by row."""

    def __init__(
        self,
        inputs: Inputs,
        labels: np.ndarray,
        rows: np.ndarray,
        size: int,
        shuffler: np.random.Generator | None = None,
    ) -> None:
        self._inputs, self._labels = inputs, labels.astype("float32")
        self._rows, self._size, self._shuffler = rows, size, shuffler

    def __len__(self) -> int:
        return math.ceil(len(self._rows) / self._size)

    def __iter__(self) -> Iterator[list[torch.Tensor]]:
        rows = self._shuffler.permutation(self._rows) if self._shuffler else self._rows
        for batch in np.array_split(rows, len(self)):
            yield [torch.from_numpy(part) for part in (*self._inputs(batch), self._labels[batch])]


class _Learner(lightning.LightningModule):
    """Stops early, and keeps the best weights in memory in place of checkpoint files."""

    def __init__(
        self, network: torch.nn.Module, loss: torch.nn.Module, settings: TrainingParameters
    ) -> None:
        super().__init__()
        self.network, self.loss, self.settings = network, loss, settings
        self.best_weights: Weights = {}
        self._best, self._total, self._since_best = math.inf, 0.0, 0
        self._reported = time.monotonic()

    def configure_optimizers(self) -> Any:
        return torch.optim.Adam(self.parameters(), self.settings.learning_rate, fused=True)

    def training_step(self, batch: list[torch.Tensor]) -> torch.Tensor:
        return self.loss(self.network(*batch[:-1]), batch[-1])

    def validation_step(self, batch: list[torch.Tensor]) -> None:
        self._total += self.training_step(batch).item()

    def on_validation_epoch_end(self) -> None:
        loss, self._total = self._total / self.trainer.num_val_batches[0], 0.0
        due = time.monotonic() - self._reported > _PROGRESS_SECONDS
        self._reported = time.monotonic() if due else self._reported
        report = logger.info if due else logger.debug
        report("Training, step %d: validation loss %.4f", self.global_step, loss)
        self._since_best += 1
        if loss < self._best:
            self._best, self._since_best = loss, 0
            weights = self.network.state_dict().items()
            self.best_weights = {name: value.cpu().numpy().copy() for name, value in weights}
        self.trainer.should_stop = self._since_best >= self.settings.patience


@contextmanager
def _quiet() -> Iterator[None]:
    """Lightning's advice concerns its own set-up, which the user cannot change."""
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning")
        yield
