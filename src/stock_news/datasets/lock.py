"""One run at a time in an output folder, and never inside the input folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from stock_news.errors import UserError


@contextmanager
def claim_output(output_dir: str, input_dir: str) -> Iterator[None]:
    """Hold `output_dir`. The system frees the lock if the process is killed."""
    if "://" in output_dir:
        raise UserError(f"output_dir is {output_dir}. It must be a folder on this machine.")
    output = Path(output_dir).resolve()
    if output.is_relative_to(Path(input_dir).resolve()):
        raise UserError(
            f"output_dir ({output_dir}) is inside input_dir ({input_dir}), which is never "
            "written to. Choose another output_dir."
        )
    lock = FileLock(output / ".lock", blocking=False)
    try:
        output.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UserError(
            f"Another run is writing to {output_dir}. Wait for it, or choose another output_dir."
        ) from None
    except OSError as error:
        raise UserError(
            f"Cannot write to {output_dir}: {error.strerror}. Choose another output_dir."
        ) from None
    try:
        yield
    finally:
        lock.release()
