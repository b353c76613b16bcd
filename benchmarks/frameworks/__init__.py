"""Real frameworks against a scripted model, and the events that their spans give."""
