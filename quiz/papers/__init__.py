"""Files in and out. Nothing here knows of requests, the database or the model."""
