import os
import time

import torch

from cape_model.training.cache import FeatureCache, remove_unused


def test_only_features_that_no_run_has_used_for_a_month_are_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("CAPE_CACHE", str(tmp_path))
    cache, computed = FeatureCache(torch.nn.Module()), []

    def fill(*keys):
        cache.fill({k: lambda k=k: computed.append(k) or torch.ones(1) for k in keys}, "")

    fill("unused", "listed", "read")
    (own := cache.folder / "model.safetensors").write_bytes(b"a user's")
    for path in cache.folder.iterdir():
        os.utime(path, (time.time() - 31 * 24 * 3600,) * 2)
    fill("listed", "new")
    assert cache["read"] == 1

    remove_unused()
    computed.clear()
    fill("unused", "listed", "read", "new")
    assert computed == ["unused"] and own.exists()
