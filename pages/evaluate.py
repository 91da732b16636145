from arc_ui.analysis import evaluate as panels
from arc_ui.analysis.frame import page_header
from arc_ui.session import open_case

findings = open_case("Evaluate")
page_header(findings, "Evaluate")

planted = panels.truth_picker(findings)
comparison = panels.comparison(findings, planted)
if not planted:
    panels.headline(findings)
panels.detectors_side_by_side(comparison, planted)
panels.curves(findings, comparison, planted)
panels.context_sizes(findings, planted)
