"""The panels of the Explore page."""

PANEL_HEIGHT = "var(--arc-panel-height)"  # set in app.css, to fill the window
