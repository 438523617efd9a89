"""Sphinx settings. Neither building nor reading the site touches the network."""

import sys
from importlib import metadata
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = "noiseproof"
release = metadata.version(project)

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.mathjax",
    "sphinx.ext.napoleon",
    "sphinx-mathjax-offline",
    "example_scripts",
    "public_members",
    "statement_pages",
]
exclude_patterns = ["_build", "experiments/results/*.md"]  # The latter are included in a page.
default_role = "py:obj"

myst_enable_extensions = ["attrs_block", "dollarmath"]
myst_heading_anchors = 3

autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "inherited-members": "object, tuple, Module",
}
autodoc_member_order = "bysource"
autodoc_mock_imports = ["torch"]
autodoc_preserve_defaults = True
autodoc_typehints = "none"
napoleon_attr_annotations = False
napoleon_google_docstring = False
# Types such as "array of shape (n_features,)" are prose, and must not become links.
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_static_path = ["_static"]
html_css_files = ["noiseproof.css"]
html_copy_source = False
html_show_copyright = False
