import pytest

from arc_ui.shell import PAGES


@pytest.mark.quick
def test_a_sample_stays_open_on_every_page(visit):
    app = visit("data", sample="payments")
    case = app.session_state["case"]
    for page in PAGES:
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception and not app.error, page
        assert case and app.session_state["case"] == case
