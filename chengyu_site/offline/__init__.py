"""Installing without the internet: one machine gathers a folder, and another installs from it."""
