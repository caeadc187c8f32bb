"""The trained weights, packaged so that the wheel carries them."""
