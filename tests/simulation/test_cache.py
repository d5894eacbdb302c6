"""The cache of compiled programs."""

import os

from jax._src.compilation_cache import compress_executable
from jax._src.lru_cache import LRUCache

from animat.simulation import packing, rollout
from animat.simulation.cache import heal


def test_damaged_entries_are_dropped_and_can_be_written_again(tmp_path):
    cache, program = LRUCache(str(tmp_path), max_size=10**6), compress_executable(os.urandom(999))
    for key in ("sound", "truncated", "empty", "undated"):
        cache.put(key, program)
    heal(tmp_path)
    (tmp_path / "truncated-cache").write_bytes(program[:500])
    (tmp_path / "empty-cache").write_bytes(b"")
    (tmp_path / "undated-atime").unlink()
    heal(tmp_path)
    assert [entry.name for entry in tmp_path.glob("*-cache")] == ["sound-cache"]
    cache.put("truncated", program)
    assert cache.get("truncated") == program


def test_a_job_first_unloads_the_programs_of_earlier_ones_if_they_are_many(evaluate, monkeypatch):
    first = evaluate("e1", policy="random")
    evaluate("e4", policy="idle")
    monkeypatch.setattr(packing, "MOST_PROGRAMS", 0)
    assert evaluate("e1", policy="random").lives.equals(first.lives)
    assert rollout._cache_size() == 1
