"""The jointed wooden hand and mannequin."""
