"""Results and review sheets, as files."""
