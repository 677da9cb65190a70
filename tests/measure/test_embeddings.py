import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lmkb import InputError
from lmkb.core.files import cache_folder
from lmkb.models.embeddings.embedder import Embedder, default_model
from lmkb.models.embeddings.encoder import encode
from lmkb.models.embeddings.files import ENGLISH_MODEL, MULTILINGUAL_MODEL, locate

AS_SAFETENSORS = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["Hammurabi", "", " Temple of Marduk", "Deutsche Börse AG", "معبد مردوخ", "word " * 900]


class Recorder:
    """A stand-in for a cluster: the work is pickled, and the strings are noted."""

    def __init__(self):
        self.seen = []

    def __call__(self, function, blocks):
        self.seen += [text for block in blocks for text in block]
        return map(pickle.loads(pickle.dumps(function)), blocks)


def folder_like(model, without=()):
    folder = Path("model")
    for file in (source := locate(model).folder).rglob("*"):
        if file.is_file() and file.name not in without:
            (link := folder / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)
    return folder.resolve()


def test_bert_in_numpy_gives_the_onnx_vectors():
    onnx, ours = encode(ENGLISH_MODEL, TEXTS), encode(AS_SAFETENSORS, TEXTS)
    assert np.abs(onnx - ours).max() < 1e-5
    assert np.linalg.norm(onnx, axis=1) == pytest.approx(1, abs=1e-5)


def test_a_vector_does_not_depend_on_its_batch():
    texts = [*TEXTS, "Babylon", "Nineveh"]
    alone = np.concatenate([encode(ENGLISH_MODEL, [text]) for text in texts])
    assert np.abs(encode(ENGLISH_MODEL, texts) - alone).max() < 1e-5


def test_each_string_is_embedded_once_across_calls():
    recorder = Recorder()
    first = Embedder(ENGLISH_MODEL, recorder)(["Ur", "Kish", "Ur"])
    second = Embedder("all-MiniLM-L6-v2", recorder)(["Uruk", "Ur"])
    assert sorted(recorder.seen) == ["Kish", "Ur", "Uruk"]
    assert (first[0] == first[2]).all()
    assert (first[0] == second[1]).all()
    assert first[1] == pytest.approx(encode(ENGLISH_MODEL, ["Kish"])[0], abs=1e-5)
    assert len(Embedder(ENGLISH_MODEL)([])) == 0


def test_two_processes_share_the_cache_while_offline():
    names = [f"king {number}" for number in range(40)]
    locate(ENGLISH_MODEL)
    script = (
        "from lmkb.models.embeddings.embedder import Embedder\n"
        f"for name in {names}: Embedder({ENGLISH_MODEL!r})([name])"
    )
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", script]
    both = [subprocess.Popen(command, env=offline, stderr=subprocess.PIPE) for _ in range(2)]
    assert [(each.communicate()[1], each.returncode) for each in both] == [(b"", 0)] * 2
    assert len(Embedder(ENGLISH_MODEL, recorder := Recorder())(names)) == 40
    assert recorder.seen == []


def test_a_damaged_cache_is_made_again():
    expected = Embedder(ENGLISH_MODEL)(["Ur"])
    (file,) = cache_folder("vectors").iterdir()
    file.write_bytes(b"not a database" * 100)
    recorder = Recorder()
    for _ in range(2):
        assert (Embedder(ENGLISH_MODEL, recorder)(["Ur"]) == expected).all()
    assert recorder.seen == ["Ur"]


def test_a_folder_serves_as_a_model_and_its_pooling_counts():
    folder = folder_like(ENGLISH_MODEL)
    mean = Embedder(str(folder))(["Temple of Marduk"])[0]
    assert mean == pytest.approx(encode(ENGLISH_MODEL, ["Temple of Marduk"])[0], abs=1e-5)
    other = shutil.copytree(folder, folder.with_name("other"), symlinks=True)
    (other / "1_Pooling").mkdir()
    (other / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert Embedder(str(other))(["Temple of Marduk"])[0] @ mean < 0.9


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", {"model_type": "mpnet"}, "not a plain BERT"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "module .*Dense"),
        ("model.safetensors", "cut short", "replace its files"),
        ("tokenizer.json", {}, "replace its files"),
    ],
)
def test_a_model_that_cannot_be_run_faithfully_is_refused(file, content, cause):
    folder = folder_like(AS_SAFETENSORS, without=[file])
    (folder / file).write_text(json.dumps(content))
    with pytest.raises(InputError, match=cause):
        Embedder(str(folder))(["Ur"])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("./nowhere", "no folder"), ("a--b", "--embedding-model"), (".", "not an embedding")],
)
def test_a_wrong_name_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        Embedder(name)(["Ur"])


def test_the_default_follows_the_languages():
    assert default_model(["en", None, "en-GB"]) == ENGLISH_MODEL
    assert default_model(["en", "tr"]) == default_model(["de", "de"]) == MULTILINGUAL_MODEL
