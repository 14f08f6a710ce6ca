"""Training the subjectivity gate."""
