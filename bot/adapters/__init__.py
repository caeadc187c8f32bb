"""One thin adapter for each platform. Only these import a platform's library."""
