"""The Ten-Item Personality Inventory (Gosling, Rentfrow and Swann 2003), word for word."""

from typing import Final

ITEMS: Final = (
    "Extraverted, enthusiastic.",
    "Critical, quarrelsome.",
    "Dependable, self-disciplined.",
    "Anxious, easily upset.",
    "Open to new experiences, complex.",
    "Reserved, quiet.",
    "Sympathetic, warm.",
    "Disorganized, careless.",
    "Calm, emotionally stable.",
    "Conventional, uncreative.",
)
LABELS: Final = (
    "Disagree strongly",
    "Disagree moderately",
    "Disagree a little",
    "Neither agree nor disagree",
    "Agree a little",
    "Agree moderately",
    "Agree strongly",
)
COLUMNS: Final = tuple(f"tipi{number}" for number in range(1, 11))
# The item that counts as it is, and the item that is reversed (8 minus the answer).
KEY: Final = {
    "extraversion": ("tipi1", "tipi6"),
    "stability": ("tipi9", "tipi4"),
    "agreeableness": ("tipi7", "tipi2"),
    "conscientiousness": ("tipi3", "tipi8"),
    "openness": ("tipi5", "tipi10"),
}
