"""The papers' networks. Import it late: it loads torch."""

from itertools import pairwise

from torch import Tensor, nn


class Dnn(nn.Module):
    """A rectified feed-forward network that gives the logit of a rise.

    A row uses few of the keywords, so their part of the first layer is a weighted lookup. That is
    the same function as a dense layer, for a small share of its arithmetic.
    """

    def __init__(self, dense: int, sparse: int, layers: list[int]) -> None:
        super().__init__()
        self.dense = nn.Linear(dense, layers[0])
        self.sparse = nn.EmbeddingBag(sparse, layers[0], mode="sum", include_last_offset=True)
        for weight in (self.dense.weight, self.sparse.weight):
            nn.init.normal_(weight, std=0.02)
        nn.init.zeros_(self.dense.bias)
        self.rest = nn.Sequential()
        for inputs, outputs in pairwise([*layers, 1]):
            self.rest.extend([nn.ReLU(inplace=True), nn.Linear(inputs, outputs)])

    def forward(self, dense: Tensor, columns: Tensor, offsets: Tensor, values: Tensor) -> Tensor:
        return self.rest(self.dense(dense) + self.sparse(columns, offsets, values))


class Lstm(nn.Module):
    """Reads windows of `input_size` prices and gives the next one."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_size, size, batch_first=True)
        self.output = nn.Linear(size, input_size)
        for parameter in self.output.parameters():
            nn.init.zeros_(parameter)  # Training starts from the forecast of no change.

    def forward(self, windows: Tensor) -> Tensor:
        return self.output(self.lstm(windows)[0][:, -1])


class CnnLstm(nn.Module):
    """Word numbers to the logit of a rise: embedding, convolution over 3, pooling by 2, LSTM."""

    def __init__(self, words: int, size: int = 32) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, size, padding_idx=0)
        self.filters = nn.Sequential(
            nn.Conv1d(size, size, kernel_size=3, padding=1), nn.ReLU(), nn.MaxPool1d(2)
        )
        self.lstm = nn.LSTM(size, size, batch_first=True)
        self.output = nn.Linear(size, 1)

    def forward(self, words: Tensor) -> Tensor:
        phrases = self.filters(self.embedding(words).mT).mT
        return self.output(self.lstm(phrases)[0][:, -1])
