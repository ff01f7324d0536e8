"""T5 encoder, then two Bi-GRU layers with self-attention and an MLP for each classifier.

The network gives each window its evidence: the log-odds of a defect for each word in it. A file's
odds are the sum over its words, so a file is never padded to another's length.
"""

import torch
from torch import Tensor, nn
from transformers import T5EncoderModel

from faultcast.models.scorers.ada4dp.config import Ada4DPConfig
from faultcast.models.scorers.ada4dp.windows import PADDING

_HIDDEN = -1e4  # added to the attention scores of padding; fits half precision


class RecurrentAttention(nn.Module):
    """One Bi-GRU layer, followed by self-attention."""

    def __init__(self, inputs: int, width: int, self_attention: bool) -> None:
        super().__init__()
        # With no bias, zeroed padding leaves the backward state at zero and changes nothing.
        self.gru = nn.GRU(inputs, width, bias=False, bidirectional=True, batch_first=True)
        self.projection = nn.Linear(2 * width, 6 * width) if self_attention else None
        self.scale = width**-0.5

    def forward(self, states: Tensor, present: Tensor, hidden: Tensor) -> Tensor:
        outputs: Tensor = self.gru(states * present)[0]  # (windows, tokens, 2 * width)
        if self.projection is not None:
            query, key, value = self.projection(outputs).chunk(3, dim=-1)
            attention = (query @ key.transpose(1, 2) * self.scale + hidden).softmax(dim=-1)
            outputs = outputs + attention @ value
        return outputs


class Classifier(nn.Module):
    def __init__(self, inputs: int, width: int, self_attention: bool) -> None:
        super().__init__()
        self.first = RecurrentAttention(inputs, width, self_attention)
        self.second = RecurrentAttention(2 * width, width, self_attention)
        self.mlp = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, states: Tensor, present: Tensor, hidden: Tensor) -> Tensor:
        states = self.second(self.first(states, present, hidden), present, hidden)
        evidence: Tensor = self.mlp((states * present).sum(dim=1) / present.sum(dim=1))
        return evidence  # (windows, 1)


class Ada4DPNetwork(nn.Module):
    """Classifier 0 is the forward one ("defective"), and 1 the backward one ("clean")."""

    def __init__(self, encoder: T5EncoderModel, config: Ada4DPConfig, centre: float) -> None:
        """`centre` is the log of the number of words at which an untrained network says 0.5."""
        super().__init__()
        count = 2 if config.dual else 1
        self.encoder = encoder.encoder
        self.classifiers = nn.ModuleList(
            Classifier(encoder.config.d_model, config.gru_width, config.self_attention)
            for _ in range(count)
        )
        self.slopes = nn.Parameter(torch.ones(count))
        self.centres = nn.Parameter(torch.full((count,), centre))

    def forward(self, ids: Tensor) -> Tensor:
        """(windows, tokens) -> (windows, classifiers)"""
        present = ids != PADDING
        return self.read(self.embed(ids), present)

    def embed(self, ids: Tensor) -> Tensor:
        embeddings: Tensor = self.encoder.embed_tokens(ids.clamp(min=0))
        return embeddings * (ids != PADDING)[..., None]

    def read(self, embeddings: Tensor, present: Tensor) -> Tensor:
        present = present.to(embeddings.dtype)
        hidden = (1 - present[:, None, :]) * _HIDDEN  # (windows, 1, tokens)
        states = self.encoder(inputs_embeds=embeddings, attention_mask=hidden[:, None])[0]
        # Mixed precision would run a GRU in float16, where its small gradients vanish.
        with torch.autocast(states.device.type, enabled=False):
            evidence = [each(states, present[..., None], hidden) for each in self.classifiers]
        return torch.cat(evidence, dim=1)

    def pool(self, evidence: Tensor, log_words: Tensor) -> Tensor:
        """(files, windows, classifiers) -> each classifier's own logit, (files, classifiers)"""
        total = torch.logsumexp(evidence + log_words[..., None], dim=1)
        logits = self.slopes * (total - self.centres)
        return torch.cat([logits[:, :1], -logits[:, 1:]], dim=1)


def for_each_classifier(defective: Tensor, count: int) -> Tensor:
    """(files,) -> (files, classifiers): the backward classifier learns the inverted labels."""
    return torch.stack([defective, 1 - defective][:count], dim=1)


def defect_chances(logits: Tensor) -> Tensor:
    """Each classifier's chance of a defect. Their mean is the final score."""
    return torch.cat([logits[:, :1], -logits[:, 1:]], dim=1).sigmoid()
