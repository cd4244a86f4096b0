import nbformat
import pytest
from helpers import CHECKOUT, EXAMPLES, run_examples
from IPython.core.interactiveshell import InteractiveShell

PAGES = [
    page
    for page in [*CHECKOUT.glob("README.md"), *sorted(CHECKOUT.glob("docs/**/*.md"))]
    if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples(page)


def test_the_notebook_runs_and_ends_with_a_score(tmp_path):
    notebook = nbformat.read(EXAMPLES / "quickstart.ipynb", 4)
    nbformat.validate(notebook)
    shell = InteractiveShell(ipython_dir=str(tmp_path))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            done = shell.run_cell(cell.source)
            done.raise_error()
    assert done.result.reward_per_step > 0.5
    assert "data:image/png" in shell.display_formatter.format(done.result)[0]["text/html"]
