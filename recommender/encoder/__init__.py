"""Finding and downloading the files of the pretrained encoder. Nothing here imports torch."""
