import pytest

from tests.needs import REAL_MODEL, need_language, need_real_model

WORDS = ["<end>", "a", "b", "c"]
SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


def save_tiny(folder, vocabulary=6, kind="gpt2", seed=0, **settings):
    """A model with random weights, whose end-of-text token is 0."""
    need_language()
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = [*WORDS, *(f"w{n}" for n in range(len(WORDS), vocabulary))]
    splitter = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "a"))
    splitter.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=splitter, eos_token="<end>")
    ids = {"eos_token_id": 0, "bos_token_id": 0, "pad_token_id": None}
    settings = SMALL | ids | {"vocab_size": vocabulary, "initializer_range": 0.4} | settings
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(kind, **settings)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model


def plain_pass(model, ids):
    """The oracle: each position's log probabilities, with no cache and no batch."""
    import torch

    with torch.no_grad():
        return model(torch.tensor([ids]), use_cache=False).logits[0].double().log_softmax(-1)


@pytest.fixture(scope="package")
def real():
    """The model and its tokenizer, loaded apart from ours."""
    need_real_model()
    import transformers

    kinds = transformers.AutoModelForCausalLM, transformers.AutoTokenizer
    return [kind.from_pretrained(REAL_MODEL) for kind in kinds]
