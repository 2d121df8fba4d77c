"""Which bone plays which joint, from a rest pose. Names are hints; geometry decides."""

from .assembly import detect

__all__ = ["detect"]
