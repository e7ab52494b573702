"""Tunes the default encoder, so that a word in context is near the portrait of its sense.

    python training/train_encoder.py examples.json.xz src/sensownik/neural/tuning.npz

`encoder_examples.py` makes the examples. Only low-rank changes to the weights are fitted and stored.
On two cores it takes about 50 minutes, which is what limits the examples and the layers.
"""

import argparse
import json
import lzma
import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import linear, log_softmax
from transformers import AutoModel, AutoTokenizer

from sensownik.neural.hub import DEFAULT_ENCODER
from sensownik.neural.network import span_vectors
from sensownik.neural.passages import Passage
from sensownik.neural.portraits import LONGEST, SEPARATOR

EXAMPLES = 28_000
LAYERS, RANK = 6, 16  # the last so many layers are changed
SHARPNESS, RATE = 20.0, 8e-4
SIDE = 110  # characters of context, at most
GROUP = 8  # examples of one word, which share the portraits of its senses
GROUPS, RIVALS = 8, 5  # groups in a step, and senses drawn for each beside the right ones
ALL_SENSES = 0.2  # the weight of telling a sense from those of the step's other words


class LowRank(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, RANK))
        self.down = torch.nn.Parameter(torch.randn(RANK, layer.in_features) * layer.in_features**-0.5)
        layer.register_forward_hook(
            lambda _, given, result: result + linear(linear(given[0], self.down), self.up)
        )


class Tuner:
    def __init__(self, base: str, data: dict) -> None:
        self.portraits, self.words, self.chance = data["portraits"], data["words"], random.Random(0)
        device = "cuda" if torch.cuda.is_available() else "cpu"
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        self.model = AutoModel.from_pretrained(base, attn_implementation="eager").requires_grad_(False)
        self.mark = self.model.embeddings.LayerNorm.bias.numpy().copy()  # by which the base is known
        self.model.to(device, torch.bfloat16).eval()
        changed = set(self.model.encoder.layer[-LAYERS:].modules())
        self.changes = {
            f"{name}.weight": LowRank(module).to(device)
            for name, module in self.model.named_modules()
            if module in changed and isinstance(module, torch.nn.Linear)
        }

    def vectors(self, passages: list[Passage], longest: int) -> torch.Tensor:
        with torch.autocast(self.model.device.type, torch.bfloat16):
            return span_vectors(self.tokenizer, self.model, passages, longest)

    def steps(self, rows: list) -> list[list[list]]:
        by_word = defaultdict(list)
        for row in self.chance.sample(rows, len(rows)):
            by_word[row[1]].append(row)
        groups = [
            own[first : first + GROUP] for own in by_word.values() for first in range(0, len(own), GROUP)
        ]
        groups.sort(key=self.lot)
        groups = groups[: np.searchsorted(np.cumsum(list(map(len, groups))), EXAMPLES)]
        self.chance.shuffle(groups)
        return [groups[first : first + GROUPS] for first in range(0, len(groups), GROUPS)]

    def lot(self, group: list) -> float:
        """A group teaches the more, the more examples and senses it has. SemCor's labels are the surer."""
        worth = (
            len(group) ** 2
            * min(len({row[5][0] for row in group}), 3)
            * (2 if group[0][0] == "semcor" else 1)
        )
        return self.chance.expovariate(worth)

    def cropped(self, row: list) -> Passage:
        left, right = (self.chance.randint(15, SIDE) for _ in range(2))
        return Passage.around(row[2][-left:].partition(" ")[2], row[3], row[4][:right].rpartition(" ")[0])

    def thinned(self, sense: int) -> Passage:
        """Wordnets differ in what they say of a sense."""
        name, *parts = self.portraits[sense]
        return Passage.whole(SEPARATOR.join([name, *(each for each in parts if self.chance.random() > 0.12)]))

    def loss(self, groups: list[list]) -> torch.Tensor:
        columns: dict[int, int] = {}
        rivals, right = [], []
        for group in groups:
            senses = self.words[group[0][1]]
            labels = [[senses[place] for place in row[5]] for row in group]
            drawn = {
                *self.chance.sample(senses, min(len(senses), RIVALS)),
                *(sense for own in labels for sense in own),
            }
            rivals += [[columns.setdefault(sense, len(columns)) for sense in sorted(drawn)]] * len(group)
            right += [[columns[sense] for sense in own] for own in labels]
        masks = np.full((2, len(right), len(columns)), -1e4, np.float32)
        for mask, lists in zip(masks, (rivals, right), strict=True):
            for row, own in zip(mask, lists, strict=True):
                row[own] = 0
        passages = [self.cropped(row) for group in groups for row in group]
        scores = (
            SHARPNESS
            * self.vectors(passages, 160)
            @ self.vectors(list(map(self.thinned, columns)), LONGEST).T
        )
        among, wanted = torch.from_numpy(masks).to(scores.device)
        losses = (-(log_softmax(each, 1) + wanted).logsumexp(1).mean() for each in (scores + among, scores))
        return next(losses) + ALL_SENSES * next(losses)

    def train(self, rows: list) -> None:
        steps, start = self.steps(rows), time.time()
        optimiser = torch.optim.AdamW(
            [each for own in self.changes.values() for each in own.parameters()], RATE
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 30, 1 - step / len(steps))
        )
        for number, groups in enumerate(steps):
            (loss := self.loss(groups)).backward()
            torch.nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if number % 50 == 0:
                print(
                    f"step {number} of {len(steps)}: {loss.item():.2f}, {time.time() - start:.0f} s",
                    flush=True,
                )

    def save(self, path: Path) -> None:
        """Each factor is stored in eight bits, with a scale for each of its ranks."""
        arrays = {"mark": self.mark}
        for name, change in self.changes.items():
            up, down = change.up.detach().cpu().numpy(), change.down.detach().cpu().numpy()
            scales = np.abs(up).max(axis=0) / 127 + 1e-20, np.abs(down).max(axis=1) / 127
            arrays[f"{name}.up"] = np.rint(up / scales[0]).astype(np.int8)
            arrays[f"{name}.down"] = np.rint(down / scales[1][:, None]).astype(np.int8)
            arrays[f"{name}.scale"] = scales[0] * scales[1]
        np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("examples", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--base", default=DEFAULT_ENCODER, help="a folder with the default encoder's weights")
    arguments = parser.parse_args()
    data = json.loads(lzma.decompress(arguments.examples.read_bytes()))
    tuner = Tuner(arguments.base, data)
    tuner.train(data["rows"])
    tuner.save(arguments.output)


if __name__ == "__main__":
    main()
