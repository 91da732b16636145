"""`python slow_streamlit.py SECONDS run app.py` is `streamlit run app.py`, with every run that much longer.

The time passes after the callbacks and before anything is drawn, as it does when a large graph is scored.
"""

import sys
import threading
import time

from streamlit.runtime.scriptrunner import ScriptRunContext, ScriptRunner
from streamlit.web.cli import main


def slow_down(seconds):
    run_script, on_script_start = ScriptRunner._run_script, ScriptRunContext.on_script_start
    this_run = threading.local()

    def run(runner, rerun_data):
        # A fragment on a timer would never let the page come to rest.
        this_run.delay = 0 if rerun_data.is_auto_rerun else seconds
        run_script(runner, rerun_data)

    def start(context):
        on_script_start(context)
        time.sleep(this_run.delay)

    ScriptRunner._run_script, ScriptRunContext.on_script_start = run, start


if __name__ == "__main__":
    slow_down(float(sys.argv.pop(1)))
    main(prog_name="streamlit")
