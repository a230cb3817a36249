"""Call a function in several processes, and keep its results in order."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from fairseq_coref.core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_function: Callable[[Any], Any]


def usable_cores() -> int:
    """A job on a shared machine may be confined to some of its cores."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    function: Callable[[T], R], items: Iterable[T], workers: int, ahead: int
) -> Iterator[R]:
    """Each worker keeps one copy of `function`, and has at most `ahead` items waiting for it.

    `Executor.map` would read all the items first.
    """
    # A fork would inherit torch's threads and the GPU in a broken state.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (function,))
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            with _interrupts_held():
                pending.append(pool.submit(_call, item))
            while pending and (pending[0].done() or len(pending) > ahead * workers):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise InputError(
            "a worker process was killed, perhaps for lack of memory. Try fewer --workers."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def alongside(function: Callable[[T], object], items: Iterable[T]) -> Iterator[None]:
    """Call `function` on each item in a process of its own, which does not outlast the block."""
    spawn = multiprocessing.get_context("spawn")
    pickled = pickle.dumps(function)
    others = [spawn.Process(target=_start_and_call, args=(pickled, item)) for item in items]
    try:
        for process in others:
            with _interrupts_held():
                process.start()
        yield
    finally:
        for process in filter(spawn.Process.is_alive, others):
            process.kill()
            process.join()


def _start_and_call(pickled: bytes, item: Any) -> None:
    # Unpickling may import fairseq, which would set logging up in its own way if it came first.
    _start(lambda own: pickle.loads(pickled)(own))
    _call(item)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this, so that Ctrl-C cannot raise in it while it is still importing."""
    _hold_interrupts(True)
    try:
        yield
    finally:
        _hold_interrupts(False)


def _hold_interrupts(hold: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):  # Windows has none
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a shell's background job
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent reports it
    _hold_interrupts(False)
    logging.basicConfig(level=logging.WARNING, format="warning: %(message)s")
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _call(item: Any) -> Any:
    return _function(item)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
