"""Training of the captioner and the describer."""
