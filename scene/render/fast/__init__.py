"""The `fast` engine: meshes drawn straight through the `gpu` module."""
