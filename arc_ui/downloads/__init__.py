"""Downloads. A click sends what is on screen straight to `route`, so it depends on no rerun."""
