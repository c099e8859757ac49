"""A short-lived process that downloads the reranking model and converts it. It prints the error, if there is one."""

import shutil
import sys
import threading
from pathlib import Path

from huggingface_hub import hf_hub_download

from echokeep.base.children import exit_with_parent
from echokeep.base.files import write_atomic
from echokeep.search.embeddings import location
from echokeep.search.embeddings.conversion import converted


def fetch(model: str, folder: Path) -> None:
    """Leave a whole model in `folder`. A download that is cut short stays there, to be taken up again."""
    downloads = folder / "download"
    source = Path(model).expanduser() if location.is_local(model) else downloads
    if not location.is_local(model):
        for name in (location.CONFIG, location.TOKENIZER, location.SAFETENSORS):
            hf_hub_download(model, name, local_dir=downloads)
    graph = converted(source).SerializeToString()
    folder.mkdir(parents=True, exist_ok=True)
    write_atomic(folder / location.TOKENIZER, (source / location.TOKENIZER).read_bytes())
    write_atomic(folder / location.ONNX_FILES[-1], graph)
    shutil.rmtree(downloads, ignore_errors=True)


def main(model: str, folder: str) -> None:
    threading.Thread(target=exit_with_parent, daemon=True).start()
    try:
        fetch(model, Path(folder))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
