"""Large models that label text for small ones to learn from. They need the extra `teach`."""
