from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

snapshot = open_case("Investigate")
page_header(snapshot, "Investigate")
