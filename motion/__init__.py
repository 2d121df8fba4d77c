"""Rig-independent motion: the hand model, style, gestures, scheduling, IK and measures."""
