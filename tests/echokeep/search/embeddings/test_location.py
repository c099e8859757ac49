import huggingface_hub
import pytest
from huggingface_hub.errors import LocalEntryNotFoundError

from echokeep.search.embeddings import location


def test_a_download_that_fails_is_not_taken_for_a_model_without_weights(tmp_path, monkeypatch):
    def connection_drops_after_the_tokenizer(model, name, local_dir):
        if name != location.TOKENIZER:
            raise LocalEntryNotFoundError("check your connection")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", connection_drops_after_the_tokenizer)
    with pytest.raises(LocalEntryNotFoundError, match="connection"):
        location.download("some/model", tmp_path)
