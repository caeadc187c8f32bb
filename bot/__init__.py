"""Chat logic, platform adapters, storage and the command line."""
