"""The 23-DOF hand of Wang et al., its shapes and its motions."""
