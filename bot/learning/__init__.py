"""Retraining on the votes: its versions, its process and its schedule."""
