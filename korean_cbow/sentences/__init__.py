"""Token weights and the sentence encoder."""
