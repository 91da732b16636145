"""The fields that take files, for a new case or an open one."""

import streamlit as st

from arc_core.cases import Files
from arc_core.cases.files import Source, files_at

_FORMATS = "CSV and other delimited text, Excel, JSON, Parquet, GraphML, GEXF, GML, Pajek or .mat."


def pick_files(key: str) -> Files:
    edges: list[Source] = [
        *st.file_uploader(
            "Edge list",
            accept_multiple_files=True,
            key=f"{key} edges",
            help=f"One row for each payment, logon, sign-up or link: {_FORMATS} Give as many as you have.",
        )
    ]
    nodes = st.file_uploader(
        "Node table :gray[(optional)]",
        key=f"{key} nodes",
        help="One row for each node: its id, and any columns.",
    )
    labels = st.file_uploader(
        "Known answers :gray[(optional)]",
        key=f"{key} labels",
        help="Ids of nodes or of rows, each labelled 1 (anomalous) or 0 (normal). Used only to evaluate.",
    )
    with st.expander("Open large files by path", type="compact"):
        edge_path = st.text_input(
            "Path of the edge list", key=f"{key} path", help="A * in the name matches several."
        )
        node_path = st.text_input("Path of the node table", key=f"{key} node path")
    return Files((*edges, *files_at(edge_path)), nodes or next(iter(files_at(node_path)), None), labels)


def identified(files: Files) -> dict[str, tuple[str, Source]]:
    """Each file and its part, under a name that stays the same from one run of the page to the next."""
    return {f"{part} {getattr(file, 'file_id', file)}": (part, file) for part, file in files.listed()}
