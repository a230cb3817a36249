"""Where a network runs, and what that hardware can do."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.errors import InputError

# cuDNN's attention is planned anew for each length of text.
_GPU_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_CACHED_VECTORS = 512
_CPU_WORDS, _GPU_WORDS = 400, 5000  # pairs of mentions grow with the square of these

T = TypeVar("T")

# A fork inherits OpenMP's pool but not its threads, and would wait for them for ever.
if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def choose_device(name: str | None = None) -> torch.device:
    """By default a GPU, where there is one."""
    known = ["cpu"]
    if name != "cpu" and torch.cuda.is_available():
        known += ["cuda", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    if name is not None and name not in known:
        raise InputError(f"there is no device {name!r} here. There is: {', '.join(known)}.")
    return torch.device(name or ("cuda" if "cuda" in known else "cpu"))


def use_threads(threads: int | None) -> None:
    """For the whole process. None leaves torch's choice, which OMP_NUM_THREADS sets."""
    if threads and threads > (cores := os.cpu_count() or threads):
        raise InputError(f"--threads can be at most {cores}, the number of cores here.")
    if threads:
        torch.set_num_threads(threads)


def keep_freed_memory() -> None:
    """Or glibc gives it back after each layer, and fetching it again takes a fifteenth of the time.

    It keeps twice the largest block that was ever freed, of up to 32 MiB: see mallopt(3).
    """
    torch.empty(31 * 2**20, dtype=torch.uint8)


def rows_at_once(rows: torch.Tensor, vectors_each: int = 1) -> int:
    """A CPU predicts quickest in blocks that stay in its cache. Otherwise, all of them."""
    if rows.is_cpu and not torch.is_grad_enabled():
        return max(1, _CACHED_VECTORS // vectors_each)
    return len(rows)


def in_passes(
    texts: Iterable[T], words_in: Callable[[T], int], device: torch.device
) -> Iterator[list[T]]:
    """Texts that go through a network's heads together, since a call costs more than few words."""
    if device.type == "cpu":
        return in_batches(texts, words_in, _CPU_WORDS)
    return in_batches(texts, words_in, _GPU_WORDS, max_items=_GPU_WORDS)


def _has_avx512(part: str) -> bool:
    """As torch sees it, so that ATEN_CPU_CAPABILITY=avx2 stands in for a plain processor."""
    is_supported = getattr(torch.cpu, f"_is_{part}_supported", lambda: False)  # private, so may go
    return torch.backends.cpu.get_cpu_capability() == "AVX512" and is_supported()


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and _has_avx512("avx512_bf16")


def has_int8() -> bool:
    """Whether the processor has what oneDNN's integer kernels need."""
    capability = torch.backends.cpu.get_cpu_capability()
    return torch.backends.mkldnn.is_available() and capability in ("AVX2", "AVX512")


def has_only_avx2() -> bool:
    """As oneDNN sees it. False where torch is too old to tell."""
    known: Mapping[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    has_more = known.get("avx_vnni", True) or known.get("avx512_f", True)
    return not has_more or os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() == "AVX2"


def has_vnni() -> bool:
    return _has_avx512("vnni")


@contextmanager
def with_quick_products(wanted: bool) -> Iterator[None]:
    """On a CPU that has bfloat16, let oneDNN multiply float32 matrices, in bfloat16 if it likes.

    Even in float32 it is twice as quick on AMD's processors as MKL, which torch otherwise calls.
    """
    before = torch.get_float32_matmul_precision()
    is_quicker = wanted and has_bf16(torch.device("cpu"))
    torch.set_float32_matmul_precision("medium" if is_quicker else before)
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


@contextmanager
def in_bf16(device: torch.device, wanted: bool) -> Iterator[torch.dtype]:
    """Compute in bfloat16, if that is wanted and the hardware has it. Gives the type in use."""
    if not (wanted and has_bf16(device)):
        yield torch.float32
        return
    # A CPU's fused attention gains nothing from bfloat16. Plain products are twice as fast.
    on_cpu, backend = device.type == "cpu", torch.backends.cuda
    before = backend.fp16_bf16_reduction_math_sdp_allowed()
    backend.allow_fp16_bf16_reduction_math_sdp(on_cpu or before)
    try:
        with (
            torch.autocast(device.type, torch.bfloat16),
            sdpa_kernel([SDPBackend.MATH] if on_cpu else _GPU_ATTENTION),
        ):
            yield torch.bfloat16
    finally:
        backend.allow_fp16_bf16_reduction_math_sdp(before)
