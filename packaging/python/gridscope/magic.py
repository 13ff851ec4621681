"""The magics run `gridscope cell`, and show what it prints and draws."""

import shlex
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from IPython.core.error import UsageError
from IPython.display import publish_display_data

from gridscope.command import PROGRAM


def gridscope(line: str, cell: str | None = None) -> None:
    """Check CUDA code, and show its findings and a live picture.

    `%%gridscope [OPTIONS]` takes a kernel or a whole program, whose main runs with your own rights.
    `%gridscope LESSON [OPTIONS]` takes a lesson or a file. `%gridscope --help` lists the options.
    """
    try:
        options = shlex.split(line)
    except ValueError as error:
        raise UsageError(f"The options cannot be read: {error}.") from None
    with TemporaryDirectory(prefix="gridscope-") as folder:
        picture = Path(folder) / "picture.html"
        if cell is not None:
            source = Path(folder) / "cell.cu"
            # The first line stands for the magic's, so that findings have the line numbers of the notebook's editor.
            source.write_text("\n" + cell, encoding="utf-8")
            options = [str(source), "-I", str(Path.cwd()), *options]
        _run([str(PROGRAM), "cell", "-o", str(picture), *options])
        if picture.exists():
            publish_display_data({"text/html": picture.read_text(encoding="utf-8")})


def _run(command: list[str]) -> None:
    """Print the command's output as it comes. After an interrupt, gridscope still says where the program was."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        assert process.stdout is not None
        try:
            for text in process.stdout:
                print(text, end="")
        except KeyboardInterrupt:
            process.send_signal(signal.SIGINT)
            print(process.stdout.read(), end="")
            raise
