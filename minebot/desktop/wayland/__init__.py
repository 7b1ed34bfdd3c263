"""The back end for Wayland: one window, which the person shares through the XDG portals."""
