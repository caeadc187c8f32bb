"""The caption lines, packaged so that an installed bot can retrain."""
