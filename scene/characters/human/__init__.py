"""The stylised human: one continuous skin, with clothes modelled into it."""
