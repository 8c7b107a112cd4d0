import nbformat
from nbclient import NotebookClient

SETUP = """
import ienet
documents = (each | {"population": "<b>$x$ bridges"} for each in ienet.generate("slab-bridge", 2))
a, b = map(ienet.Structure.from_document, documents)
"""
PLOTS_EXPECTED = {
    "a": 2,
    "ienet.reduce(a)": 1,
    "ienet.compare([a, b], algorithm='wl')": 1,
    "ienet.explain(a, b, algorithm='wl')": 3,
}


def test_results_display_as_a_table_and_plots_in_a_real_kernel():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in (SETUP, *PLOTS_EXPECTED)])
    NotebookClient(notebook, timeout=300).execute()
    for cell in notebook.cells[1:]:
        table, *plots = (output["data"] for output in cell.outputs)
        assert "<table>" in table["text/html"]
        assert "&lt;b&gt;<span>$</span>x" in table["text/html"]
        assert len([plot["application/vnd.plotly.v1+json"]["data"][0] for plot in plots]) == PLOTS_EXPECTED[cell.source]
