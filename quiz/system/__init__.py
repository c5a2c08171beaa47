"""The running model: one client, one host, and the stored predictions."""
