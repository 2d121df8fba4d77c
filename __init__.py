"""Mien gives a character a personality through its hands."""

__version__ = "0.1.0"


def register() -> None:
    """Blender calls this when the add-on is enabled."""
    from .addon import registration

    registration.register()


def unregister() -> None:
    """Blender calls this when the add-on is disabled."""
    from .addon import registration

    registration.unregister()
