from arc_ui.session import open_case

findings = open_case("Export")
