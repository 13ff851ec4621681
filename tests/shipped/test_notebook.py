"""These tests run notebooks under nbclient, in a new environment that gets gridscope only from its wheel."""

import shutil
import sys

import nbformat
import pytest
from support import ROOT, run


@pytest.fixture(scope="module")
def run_notebook(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("my notebooks")
    run(sys.executable, "-m", "venv", "--system-site-packages", folder.parent / "jupyter")
    shutil.copy(packages["whl"], folder)

    def outputs_of(notebook):
        """Returns the text and the HTML under each cell of code."""
        nbformat.write(notebook, folder / "run.ipynb")
        run(
            folder.parent / "jupyter" / "bin" / "python",
            "-c",
            "from nbclient.cli import main; main()",
            "--inplace",
            "run.ipynb",
            cwd=folder,
            env={"PATH": "/usr/bin:/bin", "HOME": str(folder.parent)},
        )
        return [
            (
                "".join(each.get("text", "") for each in cell.outputs),
                "".join(each.get("data", {}).get("text/html", "") for each in cell.outputs),
            )
            for cell in nbformat.read(folder / "run.ipynb", 4).cells
            if cell.cell_type == "code"
        ]

    return outputs_of


def open_output(reader, html):
    page = reader.folder / "output.html"
    page.write_text(f"<!doctype html><meta charset=utf-8><link rel=icon href=data:,>{html}")
    reader.driver.get(page.as_uri())
    reader.driver.switch_to.frame(0)
    reader.settle()


def run_cells(run_notebook, *cells):
    setup = "%pip install --quiet gridscope-*.whl\n%load_ext gridscope"
    return run_notebook(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in (setup, *cells)]))[
        1:
    ]


def test_week_one(run_notebook, reader):
    _, add, question, unchecked, program, image = run_notebook(nbformat.read(ROOT / "notebooks" / "week-one.ipynb", 4))
    assert "2 filtered" in add[0]
    open_output(reader, add[1])
    reader.slide("n-0", 13)
    assert reader.counts()["threads.filtered"] == 16 - 13
    assert reader.driver.execute_script("return document.documentElement.scrollHeight - innerHeight") <= 1

    assert "24" not in question[0]
    open_output(reader, question[1])
    assert reader.headline() == "How many threads are filtered?"

    assert "error: illegal-access, line 4" in unchecked[0]
    assert "Twice 500 is 1000, and" in program[0]
    assert "uncovered" in program[0]
    open_output(reader, program[1])
    assert reader.counts()["threads.launched"] == 1000 // 256 * 256
    assert "uncovered" in reader.findings()
    assert f"{16 * 12 - 15 * 10} filtered" in image[0]


HALVES = """%%gridscope
#include "size.h"
__global__ void fill(int* a, int first) { a[first + blockIdx.x * blockDim.x + threadIdx.x] = 1; }
int main() {
  static int host[N];
  int* a;
  cudaMalloc(&a, sizeof host);
  fill<<<N / 128, 64>>>(a, 0);
  fill<<<N / 128, 64>>>(a, N / 2);
  cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(a);
}"""


def test_the_picture_agrees_with_the_programs_verdict(run_notebook, reader):
    _, (text, html), _, (large_text, large_html) = run_cells(
        run_notebook, "%%writefile size.h\n#define N 256", HALVES, "%%writefile size.h\n#define N (1 << 24)", HALVES
    )
    assert "uncovered" not in text
    open_output(reader, html)
    for launch in ["fill, line 8", "fill, line 9"]:
        reader.press(launch)
        assert reader.counts()["threads.active"] == 128
        assert "uncovered" not in reader.findings()
    assert "too large for a live picture" in large_text
    assert large_html.startswith("<svg")


def test_a_cell_that_cannot_run_says_why(run_notebook):
    broken, option, asking = run_cells(
        run_notebook,
        "%%gridscope\n__global__ void k(int* a) {\n  a[0] = größe;\n}",
        "%gridscope --colour red",
        '%%gridscope\n#include <cstdio>\n__global__ void k() {}\nint main() { int n = 0; scanf("%d", &n); k<<<n, 1>>>(); }',
    )
    assert "3" in broken[0] and "undefined" in broken[0] and not broken[1]
    assert "--colour" in option[0]
    assert "wants input" in asking[0] and "invalid-launch" not in asking[0]
