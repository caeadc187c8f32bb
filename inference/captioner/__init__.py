"""The CNN-LSTM that captions and describes pictures, and the ranker that picks its best line."""
