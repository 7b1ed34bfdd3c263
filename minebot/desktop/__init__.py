"""The only code that touches the real screen, mouse, keys and windows."""
