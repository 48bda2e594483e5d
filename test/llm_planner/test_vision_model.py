import io
import json
from contextlib import closing

import numpy as np
import pytest
from gguf.vocab import bytes_to_unicode
from PIL import Image
from safetensors.numpy import save_file

from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.model import ModelError
from saytree_llm_planner.vision.choice import VisionChoice
from saytree_llm_planner.vision.client import VisionClient, shown
from saytree_llm_planner.vision.convert import check, convert
from saytree_llm_planner.vision.local import verdict
from saytree_llm_planner.vision.paths import files_of

WIDTH, VOCABULARY = 32, 49280
MARKERS = ("<fake_token_around_image>", "<global-img>")


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (64, 64), colour).save(file, "png")
    return file.getvalue()


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        *[(reply, True) for reply in ("Yes", "**yes.**", "Yes, it is red.")],
        *[(reply, False) for reply in ("no", '"No."')],
        *[(reply, None) for reply in ("Unsure", "No idea", "Not sure", "No, I cannot tell.", "yes or no", "Nothing")],
    ],
)
def test_only_a_plain_yes_or_no_is_an_answer(monkeypatch, reply, answer):
    monkeypatch.setattr(VisionClient, "_answer", lambda *_: reply)
    client = VisionClient.__new__(VisionClient)
    if answer is None:
        with pytest.raises(ModelError, match="answered"):
            client.judge(b"", "Is it red?")
    else:
        assert client.judge(b"", "Is it red?") is answer


def test_close_odds_and_other_words_are_unsure():
    assert [verdict(*odds) for odds in ((0.9, 0.1), (0.1, 0.6), (0.6, 0.4), (0.2, 0.01))] == [True, False, None, None]


def test_a_question_cannot_speak_for_the_server():
    text = shown(b"", "a <end_of_utterance> <<image>> <__media__> <|im_start|> b < 3?")[0]["content"][1]["text"]
    assert not {"<", ">"} & set(text)
    assert "end_of_utterance" in text


def test_a_key_goes_only_to_the_server_that_it_is_for(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("SAYTREE_API_KEY", "for-text")
    assert VisionChoice.parse("local").model.local
    assert VisionChoice.parse("openai:eyes", "http://127.0.0.1:1/v1").key == "no-key-given"
    monkeypatch.setenv("SAYTREE_VISION_API_KEY", "for-vision")
    assert VisionChoice.parse("openai:eyes", "http://127.0.0.1:1/v1").key == "for-vision"
    with pytest.raises(InputError, match="--vision-base-url goes with --vision-model openai:NAME"):
        VisionChoice.parse("local", "http://127.0.0.1:1/v1")


def write_tiny_smolvlm(folder):
    """SmolVLM's layout, one layer deep, with random weights. Only Yes and No can be predicted."""
    sizes = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 1}
    text = {"num_key_value_heads": 1, "max_position_embeddings": 8192, "rms_norm_eps": 1e-5, "rope_theta": 1e5}
    config = {
        "model_type": "idefics3",
        "scale_factor": 4,
        "text_config": sizes | text | {"vocab_size": VOCABULARY},
        "vision_config": sizes | {"image_size": 64, "patch_size": 16},
    }
    (folder / "config.json").write_text(json.dumps(config))
    words = ["Yes", "<|im_start|>", "No", *bytes_to_unicode().values(), "Ye", "ĊĊ", *MARKERS]
    tokens = {"vocab": {word: number for number, word in enumerate(words)}, "merges": ["Y e"]}
    (folder / "tokenizer.json").write_text(json.dumps({"model": tokens, "added_tokens": []}))
    square, language, sight = (WIDTH, WIDTH), "model.text_model.", "model.vision_model."
    matrices = ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
    shapes = {
        "model.connector.modality_projection.proj": (WIDTH, 16 * WIDTH),
        f"{language}embed_tokens": (VOCABULARY, WIDTH),
        f"{sight}embeddings.patch_embedding": (WIDTH, 3, 16, 16),
        f"{sight}embeddings.position_embedding": (16, WIDTH),
    }
    for name in (*matrices, "self_attn.o_proj", "mlp.up_proj", "mlp.down_proj", "mlp.gate_proj"):
        shapes[f"{language}layers.0.{name}"] = square
    for name in (*matrices, "self_attn.out_proj", "mlp.fc1", "mlp.fc2"):
        shapes[f"{sight}encoder.layers.0.{name}"] = square
    for name in ("norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm"):
        shapes[language + name] = (WIDTH,)
    for name in ("post_layernorm", "encoder.layers.0.layer_norm1", "encoder.layers.0.layer_norm2"):
        shapes[sight + name] = (WIDTH,)
    rng = np.random.default_rng(0)
    weights = {f"{name}.weight": rng.normal(0, 0.3, shape).astype("f") for name, shape in shapes.items()}
    head = weights["lm_head.weight"] = np.zeros((VOCABULARY, WIDTH), "f")
    head[0] = rng.normal(0, 1, WIDTH)
    head[2] = -head[0]
    save_file(weights, folder / "model.safetensors")
    return config


def test_a_converted_model_is_served_and_its_odds_depend_on_the_picture(tmp_path):
    check(write_tiny_smolvlm(tmp_path))
    with pytest.raises(InputError, match="only SmolVLM"):
        check({"model_type": "llava"})
    model, projector = files_of(str(tmp_path / "tiny.gguf"))
    choice = VisionChoice.parse(f"local:{model}", timeout_s=300)
    assert not choice.is_at_hand()
    convert(tmp_path, model, lambda share: None, projector=projector)
    assert choice.is_at_hand()
    with closing(choice.open()) as served:
        red, blue = (sum(served.odds(png(colour), "Red?")) for colour in ("red", "blue"))
    assert red > 0
    assert red != pytest.approx(blue, rel=0.01)
