"""The small charts that fit Explore's narrow columns."""

import plotly.graph_objects as go
import streamlit as st


def show_chart(figure: go.Figure, height: int) -> None:
    figure.update_layout(
        margin={"l": 0, "r": 0, "t": 24, "b": 0}, legend={"orientation": "h", "y": 1, "yanchor": "bottom"}
    )
    st.plotly_chart(figure, height=height, config={"displaylogo": False, "modeBarButtons": [["toImage"]]})
