"""The neural networks: what they share, the Bi-LSTM and BERT."""
