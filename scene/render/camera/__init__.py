"""Where the characters are, and the fixed cameras that keep them in view."""
