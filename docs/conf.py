"""Sphinx settings. To build the manual: sphinx-build -W docs build/manual"""

import re

import glassnet

project = "glassnet"
release = glassnet.__version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx.ext.viewcode",
    "sphinx_gallery.gen_gallery",
]
html_theme = "furo"
html_title = "glassnet"
html_show_copyright = False
html_theme_options = {"light_css_variables": {"code-font-size": "72%"}}  # 100 columns then fit.

default_role = "code"  # Docstrings put code in single backticks.
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
autodoc_inherit_docstrings = False

sphinx_gallery_conf = {
    "examples_dirs": "../examples/lessons",
    "gallery_dirs": "lessons",
    "filename_pattern": r"\.py$",
    "within_subsection_order": "FileNameSortKey",
    "abort_on_example_error": True,
    "write_computation_times": False,
    "show_signature": False,
}


def link_to_built_lessons(app, name, source):
    """In the repository a lesson's link leads to its script, and in the manual to its page."""
    source[0] = re.sub(r"\(\.\./examples/lessons/(\w+)\.py\)", r"(lessons/\1.rst)", source[0])


def setup(app):
    app.connect("source-read", link_to_built_lessons)
