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
    with hold_folder(output / ".lock", "run", "output_dir"):
        yield


@contextmanager
def hold_folder(lock_file: Path, holder: str, setting: str) -> Iterator[None]:
    """Make the folder of `lock_file`, and refuse at once if another `holder` is writing there."""
    folder, lock = lock_file.parent, FileLock(lock_file, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UserError(
            f"Another {holder} is writing to {folder}. Wait for it, or choose another {setting}."
        ) from None
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder}: {error.strerror}. Choose another {setting}."
        ) from None
    try:
        yield
    finally:
        lock.release()
