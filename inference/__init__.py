"""Pictures, captions, the ethics filter, rendering and training. Knows nothing of chats."""
