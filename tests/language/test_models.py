"""`LanguageTree` against enumeration, a plain forward pass, and `generate`."""

import doctest
import math
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from core import LanguageTree, record, search
from core.chains.batch.distribution import most_probable
from core.errors import InputError, UnaffordableError
from core.language import tree as tree_module
from core.language.recording import shipped
from tests.language.conftest import plain_pass, save_tiny
from tests.needs import REAL_MODEL

PROMPT, PROMPT_IDS = "a b c", [1, 2, 3]
SHOP = "I went to the shop and bought"


def every_text(model, tokens, prefix=(), log_g=0.0):
    if len(prefix) == tokens or 0 in prefix:
        return {prefix: log_g}
    found = {}
    for token, edge in enumerate(plain_pass(model, [*PROMPT_IDS, *prefix])[-1].tolist()):
        found |= every_text(model, tokens, (*prefix, token), log_g + edge)
    return found


@pytest.mark.parametrize(("vocabulary", "tokens"), [(5, 4), (110, 2)], ids=["narrow", "wide"])
def test_exact_search_equals_enumeration(vocabulary, tokens, tmp_path):
    early = set()
    for seed in range(4):
        model = save_tiny(folder := tmp_path / str(seed), vocabulary, seed=seed)
        if seed % 2:  # the end of the text becomes a likely token
            likeliest = int(plain_pass(model, PROMPT_IDS)[-1].argmax())
            model.lm_head.weight.data[0] = 0.9 * model.lm_head.weight.data[likeliest]
            model.save_pretrained(folder)
        texts, tree = every_text(model, tokens), LanguageTree(folder, PROMPT, tokens)
        ranked = sorted(texts, key=texts.get, reverse=True)
        assert sum(map(math.exp, texts.values())) == pytest.approx(1)
        for method in ("uniform-cost", "astar:h_nl:1", "astar:h_flip:2", "exhaustive"):
            result = search(tree, method)
            assert (result.prefix, result.proven_optimal) == (ranked[0], True)
            assert result.log_probability == pytest.approx(texts[ranked[0]], abs=1e-4)
        assert [leaf.prefix for leaf in most_probable(tree, 6, 1000)] == ranked[:6]
        early.add(len(ranked[0]) < tokens)
    assert early == {True, False}


GROUPED = {"num_key_value_heads": 1, "intermediate_size": 24}
BAMBA = {"attn_layer_indices": [1], "mamba_n_heads": 4, "mamba_d_state": 4, "mamba_chunk_size": 4}


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("gpt2", {}),
        ("llama", GROUPED),
        ("mistral", GROUPED | {"sliding_window": 3}),
        ("bloom", {}),
        ("opt", {"ffn_dim": 24, "word_embed_proj_dim": 16, "init_std": 0.4}),
        ("lfm2", GROUPED | {"layer_types": ["conv", "full_attention"]}),
        ("mamba", {}),
        ("bamba", GROUPED | BAMBA),
        ("openai-gpt", {}),
        ("roberta", {"is_decoder": True, "pad_token_id": 0, "intermediate_size": 24}),
    ],
)
def test_each_kind_of_cache_gives_what_a_plain_pass_does(kind, settings, tmp_path):
    model = save_tiny(tmp_path, 12, kind, **settings)
    trace = record(LanguageTree(tmp_path, PROMPT, 5), "beam:3")
    assert len(trace.tree.edges) > 8
    for prefix, edges in trace.tree.edges.items():
        assert edges == pytest.approx(plain_pass(model, [*PROMPT_IDS, *prefix])[-1], abs=1e-4)


def passes_of(tree):
    """A list that gets the shape of the tokens in each forward pass."""
    shapes, network = [], tree.token_model._loaded.network
    network.register_forward_pre_hook(lambda _, given: shapes.append(tuple(given[0].shape)))
    return shapes


def test_a_level_is_one_batch_of_new_tokens(tmp_path):
    save_tiny(tmp_path, 200)
    shapes = passes_of(tree := LanguageTree(tmp_path, PROMPT, 4))
    search(tree, "beam:3")
    assert shapes == [(1, 3), (3, 1), (3, 1), (3, 1)]
    search(tree, "beam:3")
    assert len(shapes) == 4
    search(tree.afresh(), "beam:3")
    assert len(shapes) == 8


def test_the_memory_is_bounded_and_forgetting_changes_no_number(tmp_path, monkeypatch):
    save_tiny(tmp_path, 200)
    roomy = search(LanguageTree(tmp_path, PROMPT, 3), "uniform-cost")
    monkeypatch.setattr("core.language.network.LOGITS_BYTES", 3 * 200 * 4)
    monkeypatch.setattr("core.language.network.CACHE_BYTES", 4_000)
    network = (tree := LanguageTree(tmp_path, PROMPT, 3)).token_model._network
    first, best = tree.probabilities(()), search(tree, "uniform-cost")
    assert best.evaluations > 10
    assert (best.prefix, best.probability) == (roomy.prefix, pytest.approx(roomy.probability, 1e-4))
    assert len(network._logits) == 3
    assert 0 < len(network._pass_of) <= 4
    # As if another batch gave other last digits.
    network._model.lm_head.weight.data *= 1 + 1e-5
    network._logits.clear()
    likely = np.argsort(first)[-10:]
    assert np.diff(np.log(tree.probabilities(()))[likely]) == pytest.approx(
        np.diff(np.log(first)[likely]), abs=1e-12
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"temperature": 0.6},
        {"top_k": 7},
        {"top_p": 0.8},
        {"temperature": 1.7, "top_k": 30, "top_p": 0.6},
        {"top_k": 10_000},
    ],
    ids=str,
)
def test_sampling_settings_do_what_those_of_transformers_do(settings, tmp_path):
    model = save_tiny(tmp_path, 150)
    import torch

    options = {"do_sample": True, "top_k": None, "output_scores": True} | settings
    theirs = model.generate(
        torch.tensor([PROMPT_IDS]), max_new_tokens=1, return_dict_in_generate=True, **options
    )
    ours = LanguageTree(tmp_path, PROMPT, 2, **settings).probabilities(())
    assert ours == pytest.approx(theirs.scores[0][0].softmax(-1).tolist(), abs=1e-6)


def generated(real, prompt, tokens, width):
    model, tokenizer = real
    given = tokenizer(prompt, return_tensors="pt")
    options = {"num_beams": width} | ({"length_penalty": 0.0} if width > 1 else {})
    [ids] = model.generate(**given, max_new_tokens=tokens, pad_token_id=50256, **options).tolist()
    return ids[: (start := given.input_ids.shape[1])], tuple(ids[start:])


@pytest.mark.parametrize("prompt", [SHOP, "Once upon a time", "Thanks for reading, and see you"])
def test_a_real_model_gives_what_generate_and_a_plain_pass_do(prompt, real):
    tree = LanguageTree(REAL_MODEL, prompt, 5)
    for width, method in ((1, "greedy"), (2, "beam:2"), (5, "beam:5")):
        (start, theirs), ours = generated(real, prompt, 5, width), search(tree, method)
        logs = plain_pass(real[0], [*start, *theirs])[len(start) - 1 :]
        assert (ours.prefix, "".join(ours.labels)) == (theirs, real[1].decode(theirs))
        assert ours.log_probability == pytest.approx(
            sum(float(logs[at, token]) for at, token in enumerate(theirs)), abs=1e-3
        )


def test_generates_beam_gives_the_same_answer_where_texts_end_early(tmp_path):
    model, outcomes = save_tiny(tmp_path, 5), set()
    import torch

    options = {"num_beams": 2, "max_new_tokens": 4, "length_penalty": 0.0, "pad_token_id": 0}
    for ids in product([1, 2, 3, 4], repeat=3):
        tree = LanguageTree(tmp_path, " ".join(["_", "a", "b", "c", "w4"][n] for n in ids), 4)
        trace, [theirs] = record(tree, "beam:2"), model.generate(torch.tensor([ids]), **options)
        visited = [event.prefix for event in trace.events if event.kind == "visited"]
        ended = any(0 in prefix[:3] for prefix in visited)
        outcomes.add((ended, trace.result.prefix == tuple(theirs[3:].tolist())))
    assert outcomes == {(False, True), (True, True)}


def test_the_manuals_examples(real):
    page = Path(__file__).parents[2] / "docs/reference/language.md"
    for outcome in (doctest.testmod(tree_module), doctest.testfile(str(page), False)):
        assert outcome.attempted > 0 == outcome.failed


def test_tokens_read_as_text_and_broken_ones_as_bytes(real):
    tree = LanguageTree(REAL_MODEL, "", 2)
    quote = real[1].encode(" a”\n")
    assert [tree.values[0][token] for token in quote] == [" a", "\\xe2\\x80", "\\x9d", "\n"]
    assert len(set(tree.values[0])) == 50_257
    with pytest.raises(UnaffordableError, match=r"h_nl\^2 .* uniform-cost"):
        search(tree)


def test_the_recording_is_true_to_its_model(real):
    for prompt, tokens in shipped().prompts.items():
        live, stored = (LanguageTree(model, prompt, tokens) for model in (REAL_MODEL, shipped()))
        for method in ("beam:10", "uniform-cost"):
            theirs, ours = (record(tree, method).events for tree in (live, stored))
            assert [(e.kind, e.prefix) for e in ours] == [(e.kind, e.prefix) for e in theirs]
            assert ours[-1].result.labels == theirs[-1].result.labels
            for name in ("log_g", "log_mass", "log_best", "count"):
                a, b = ([getattr(e, name, 0) for e in events] for events in (ours, theirs))
                np.testing.assert_allclose(a, b, atol=2e-3)


def test_a_model_that_cannot_serve_is_refused_with_the_cause(tmp_path):
    def refusal(model, prompt=PROMPT, tokens=2):
        with pytest.raises(InputError) as caught:
            LanguageTree(model, prompt, tokens)
        return str(caught.value)

    save_tiny(good := tmp_path / "good", n_positions=8)
    save_tiny(both_ways := tmp_path / "bert", kind="bert", intermediate_size=8)
    shutil.copytree(good, mute := tmp_path / "mute", ignore=shutil.ignore_patterns("token*"))
    shutil.copytree(good, cut := tmp_path / "cut")
    (cut / "model.safetensors").write_bytes(b"half a file")
    assert "reads up to 8 tokens. The prompt has 3, and 7" in refusal(good, tokens=7)
    assert "needs a prompt" in refusal(good, "")
    assert "left to right" in refusal(both_ways)
    assert "tokenizer" in refusal(mute)
    assert "Cannot load the model cut" in refusal(cut)
    assert "There is no folder" in refusal(tmp_path / "nowhere")


def test_a_model_that_looks_ahead_is_refused_although_it_calls_itself_causal(tmp_path):
    model = save_tiny(
        tmp_path, kind="xlm", pad_token_id=2, causal=False, is_decoder=True, init_std=0.4
    )
    assert (plain_pass(model, [1, 3, 3])[0] - plain_pass(model, [1, 3, 4])[0]).abs().max() > 0.01
    with pytest.raises(InputError, match="later tokens change"):
        LanguageTree(tmp_path, PROMPT)


def test_a_model_whose_cache_gives_other_numbers_is_refused(tmp_path, monkeypatch):
    model = save_tiny(tmp_path)
    forward = type(model).forward

    def counting_from_0(self, ids, **given):
        return forward(self, ids, **given, position_ids=ids.new_tensor([range(ids.shape[1])]))

    monkeypatch.setattr(type(model), "forward", counting_from_0)
    with pytest.raises(InputError, match="key-value cache"):
        LanguageTree(tmp_path, PROMPT)


def test_a_token_that_only_the_tokenizer_knows_is_refused_by_name(tmp_path):
    save_tiny(tmp_path, 6, vocab_size=5)
    assert search(LanguageTree(tmp_path, "a w4", 2), "greedy").probability > 0
    with pytest.raises(InputError, match="the token 'w5'"):
        LanguageTree(tmp_path, "a w5 b")


def test_a_model_that_is_saved_again_is_read_again(tmp_path):
    found = []
    for seed in (0, 1):
        model = save_tiny(tmp_path, seed=seed)
        found.append(LanguageTree(tmp_path, PROMPT).probabilities(()))
        assert found[-1] == pytest.approx(plain_pass(model, PROMPT_IDS)[-1].exp(), abs=1e-6)
    assert found[0] != found[1]
