"""Sources of cues: scripts, word timings, prosody, BML and the live agent."""
