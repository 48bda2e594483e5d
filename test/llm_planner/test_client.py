import threading
from contextlib import closing

import pytest

from helpers import completion
from saytree import InputError, ModelError
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.model import Prompt


def ask(url, timeout_s=None):
    with closing(ModelChoice.parse("openai:m", url, timeout_s).open(print)) as model:
        return model.complete(Prompt("rules"), "hello", max_tokens=9, grammar="root ::= x")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, completion(None)), "empty"),
        ((200, completion("put(a", "length")), "cut off"),
        ((200, completion(None, refusal="I will not")), "refused: I will not"),
        ((200, completion(None, "content_filter")), "content filter"),
        ((200, completion(None, "length", reasoning="Let me")), "cut off"),
        ((200, completion(None, reasoning="First this.\nThen that.")), "empty"),
        ((200, {"choices": []}), "not a chat completion"),
        ((200, b"<html>"), "not JSON"),
        ((429, {"error": {"message": "slow down"}}), "429.*slow down"),
        ((503, b"busy"), "503"),
    ],
)
def test_a_useless_reply_is_a_clear_error(model_server, reply, message):
    model_server.default = reply
    with pytest.raises(ModelError, match=message):
        ask(model_server.url)
    assert len(model_server.requests) <= 2


def test_a_server_that_stalls_or_is_gone_is_a_clear_error(model_server):
    released = threading.Event()
    model_server.default = lambda: released.wait() and "late"
    with pytest.raises(ModelError, match="did not answer within"):
        ask(model_server.url, 0.2)
    released.set()
    model_server.__exit__()
    with pytest.raises(ModelError, match="cannot reach"):
        ask(model_server.url)


def test_a_reasoning_model_gets_the_limits_that_it_accepts(model_server):
    replies = iter(
        [(400, {"error": {"message": "Unsupported parameter", "param": "max_tokens"}}), "<think>hm</think>ok"]
    )
    model_server.default = lambda: next(replies)
    assert ask(model_server.url) == "ok"
    assert not {"max_tokens", "temperature", "grammar"} & model_server.requests[1].keys()


@pytest.mark.parametrize(
    "thinking",
    [
        completion(None, "length", reasoning="vLLM and Ollama"),
        completion("", "length", reasoning_content="llama.cpp"),
        completion("<think>a server with no reasoning parser", "length"),
    ],
)
def test_a_model_that_thinks_first_is_given_room_to(model_server, thinking):
    replies = iter([(200, thinking), "ok"])
    model_server.default = lambda: next(replies)
    assert ask(model_server.url) == "ok"
    assert model_server.requests[1]["max_tokens"] > 1000


def test_an_answer_that_a_reasoning_parser_took_for_a_thought_is_found(model_server):
    model_server.default = (200, completion(None, reasoning="bring jug to bed 1"))
    assert ask(model_server.url) == "bring jug to bed 1"


@pytest.mark.parametrize("status", [429, 500])
def test_a_passing_fault_is_tried_again(model_server, status):
    replies = iter([(status, {"error": {"message": "later"}}), "ok"])
    model_server.default = lambda: next(replies)
    assert ask(model_server.url) == "ok"


def test_openais_key_goes_to_no_other_server_and_no_key_is_shown(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai")
    ask(model_server.url)
    assert "sk-for-openai" not in model_server.requests[0]["authorization"]
    monkeypatch.setenv("SAYTREE_API_KEY", "sk-secret")
    model_server.default = (401, {"error": {"message": "bad key sk-secret"}})
    with pytest.raises(ModelError, match=r"bad key \[key\]"):
        ask(model_server.url)
    model_server.default = "your key is sk-secret"
    assert "sk-secret" not in ask(model_server.url)


@pytest.mark.parametrize(
    ("model", "url"), [("gpt", None), ("openai:", None), ("local", "http://a"), ("openai:m", "a:b")]
)
def test_a_bad_choice_of_model_is_bad_input(model, url):
    with pytest.raises(InputError):
        ModelChoice.parse(model, url)
