"""Graphs as torch.onnx.export writes them by default."""

import onnx
import pytest

from leitai_authoring.bot.packing import pack
from leitai_core.archives import write_files
from leitai_core.errors import LeitaiError
from leitai_core.models import graph_file
from leitai_core.models.faults import ModelError
from leitai_core.models.model import Model
from leitai_runner.uploads.source import read_source
from tests.support.models import forager, seated, write_as_torch_does, write_model


def test_it_plays_as_it_is_and_is_packed_as_one_file_with_no_stack_traces(tmp_path, ants, cases):
    folder = write_as_torch_does(tmp_path / "exported")
    upload = pack(folder)
    files = read_source(upload.data)
    assert (sorted(files), upload.left_out) == (["manifest.json", "model.onnx"], [])
    wanted = forager(opset=20)
    wanted.metadata_props.add(key="licence", value="MIT")
    assert onnx.load_from_string(files["model.onnx"]) == wanted
    write_files(files, tmp_path / "packed")
    view = cases["largest"][-1]
    assert seated(folder, ants).act(view) == seated(tmp_path / "packed", ants).act(view)


def test_an_upload_may_not_keep_weights_where_they_are_not_counted(tmp_path, ants):
    with pytest.raises(ModelError, match=r"external_data=False.*MODEL_EXTERNAL_DATA"):
        Model(write_as_torch_does(tmp_path), ants.folder, ants.release.cartridge, is_packed=True)


@pytest.mark.parametrize(
    ("key", "text", "code"),
    [
        ("location", "../model.onnx.data", "MODEL_EXTERNAL_DATA"),
        ("offset", "-1", "MODEL_UNREADABLE"),
        ("offset", "first", "MODEL_UNREADABLE"),
        ("length", "-1", "MODEL_UNREADABLE"),
        ("length", "1021", "MODEL_UNREADABLE"),
    ],
)
def test_a_tensor_that_is_not_within_the_weights_file(tmp_path, ants, key, text, code):
    folder = write_as_torch_does(write_as_torch_does(tmp_path) / "inner")
    graph = onnx.load(folder / "model.onnx", load_external_data=False)
    next(it for it in graph.graph.initializer[0].external_data if it.key == key).value = text
    with pytest.raises(ModelError, match=code):
        seated(write_model(folder, graph), ants)


def test_the_size_limit_counts_the_weights(tmp_path, monkeypatch):
    write_as_torch_does(tmp_path)
    monkeypatch.setattr(graph_file, "MAX_MODEL_BYTES", (tmp_path / "model.onnx").stat().st_size)
    with pytest.raises(ModelError, match=r"with its weights.*MODEL_TOO_LARGE"):
        pack(tmp_path)


@pytest.mark.unix
def test_weights_that_are_a_link_out_of_the_folder_are_not_uploaded(tmp_path):
    weights = write_as_torch_does(tmp_path / "model") / "model.onnx.data"
    weights.symlink_to(weights.rename(tmp_path / "elsewhere"))
    with pytest.raises(LeitaiError, match="is a link out of"):
        pack(tmp_path / "model")
