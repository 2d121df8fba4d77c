"""The live character of Saberi et al. (2014): one more source of cues."""
