"""`%load_ext gridscope` gives a notebook the magics `%%gridscope` and `%gridscope`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: "InteractiveShell") -> None:
    # The command works without IPython, so only the notebook imports it.
    from gridscope.magic import gridscope

    shell.magics_manager.register_function(gridscope, "line_cell")
