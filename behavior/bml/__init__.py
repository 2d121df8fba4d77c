"""The Behavior Markup Language, in and out."""
