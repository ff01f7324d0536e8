"""The T5 encoder and its tokenizer: loaded by name or folder, or made anew."""

import os
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer
from tokenizers.models import BPE
from tokenizers.trainers import BpeTrainer
from transformers import AutoConfig, AutoTokenizer, T5Config, T5EncoderModel

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ada4dp.config import EncoderShape
from faultcast.models.scorers.ada4dp.subwords import Subwords
from faultcast.models.scorers.ada4dp.windows import spelling
from faultcast.syntax.languages.source import Tokens


def make_encoder(
    encoder: EncoderShape | str, files: Sequence[Tokens], vocabulary: Path | None = None
) -> tuple[T5EncoderModel, Tokenizer]:
    if isinstance(encoder, str):
        return _load(encoder)
    tokenizer = (
        Tokenizer.from_file(str(vocabulary))
        if vocabulary
        else _learn_vocabulary(files, encoder.vocabulary)
    )
    config = T5Config(
        vocab_size=tokenizer.get_vocab_size(),
        num_layers=encoder.layers,
        d_model=encoder.width,
        num_heads=encoder.heads,
        d_kv=encoder.width // encoder.heads,
        d_ff=encoder.feed_forward,
        dropout_rate=0.0,
    )
    model = T5EncoderModel(config)
    model.set_attn_implementation("eager")
    return model, tokenizer


def _learn_vocabulary(files: Sequence[Tokens], size: int) -> Tokenizer:
    tokenizer = Tokenizer(BPE(unk_token="<unk>", fuse_unk=True))
    trainer = BpeTrainer(
        vocab_size=size, min_frequency=3, special_tokens=["<unk>"], show_progress=False
    )
    # A word counts once in each file, so one long file cannot fill the vocabulary.
    words = (spelling(word) for file in files for word in set(file.words))
    tokenizer.train_from_iterator(words, trainer)
    return tokenizer


def _load(name: str) -> tuple[T5EncoderModel, Tokenizer]:
    # Without this, weights in the old format make transformers ask the hub to convert them.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type != "t5":
            raise ValueError(f"it is a {config.model_type} model")
        # CodeT5 lists its special tokens in an old form that transformers refuses.
        tokenizer = AutoTokenizer.from_pretrained(
            name, additional_special_tokens=[], extra_ids=0, trust_remote_code=False
        )
        Subwords(tokenizer.backend_tokenizer.to_str())  # scoring must be able to read it
        model = T5EncoderModel.from_pretrained(
            name, dropout_rate=0.0, dtype="float32", attn_implementation="eager"
        )
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise FaultcastError(
            f"The encoder {name!r} cannot be loaded ({cause}). Name a T5 model on Hugging Face or "
            "a folder that holds one, or use the compact profile, which needs no download."
        ) from error
    return model, tokenizer.backend_tokenizer
