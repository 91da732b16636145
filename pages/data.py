import streamlit as st

from arc_ui.data.database import from_a_database
from arc_ui.data.errors_in_view import keep_errors_in_view
from arc_ui.data.intake import new_case
from arc_ui.data.library import samples, saved
from arc_ui.data.questions import unsettled_cases
from arc_ui.data.report import report
from arc_ui.monitoring import monitoring
from arc_ui.session import open_workspace

with st.container(key="status"):
    keep_errors_in_view()
    open_workspace()

st.title("ARC Workbench", anchor=False)
st.markdown(
    ":gray[Bring a table of payments, sign-ups or logons, or any list of links. Get the schemes and the "
    "unusual parties in it, with reasons. Nothing leaves this computer.]"
)
left, right = st.columns([1, 2], gap="medium")
with right:
    reading = st.container(key="reading")
with left:
    new_case(reading)
    from_a_database(reading)
with right:
    unsettled_cases()
    above = st.container()
    if workspace := open_workspace():
        report(workspace)
    below = st.container()
    saved(workspace)
    samples()
if workspace:
    with above if workspace.data.period > 1 else below:  # last, since it may have to wait for scores
        monitoring(workspace)
