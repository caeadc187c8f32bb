"""Learning from votes: each chat's taste at once, and the shared model by retraining."""
