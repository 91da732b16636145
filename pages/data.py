from arc_ui.session import open_workspace

workspace = open_workspace()
