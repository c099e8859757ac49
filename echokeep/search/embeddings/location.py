"""Where a model's files are, and fetching them from the hub."""

from pathlib import Path

# In order of preference: the int8 exports of Xenova and of sentence-transformers, then full precision.
ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
CONFIG, SAFETENSORS = "config.json", "model.safetensors"


def is_local(model: str) -> bool:
    return model.startswith(("/", "~"))


def folder_of(model: str, data_dir: Path) -> Path:
    return Path(model).expanduser() if is_local(model) else data_dir / "models" / model.replace("/", "--")


def onnx_file(folder: Path) -> Path | None:
    """The model's weights, if the folder holds a whole model."""
    found = (folder / name for name in ONNX_FILES if (folder / name).is_file())
    return next(found, None) if (folder / TOKENIZER).is_file() else None


def reranker_folder(model: str, data_dir: Path) -> Path:
    """A user's folder is used in place if it has an ONNX file. It is never written to."""
    own = folder_of(model, data_dir)
    return own if onnx_file(own) else data_dir / "models" / model.replace("/", "--")


def download(model: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    hf_hub_download(model, TOKENIZER, local_dir=folder)
    for name in ONNX_FILES:
        try:
            hf_hub_download(model, name, local_dir=folder)
        except RemoteEntryNotFoundError:  # its base class also covers a download that failed
            continue
        return
