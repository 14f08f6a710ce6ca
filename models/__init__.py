"""Text to labels: the scanner, the subjectivity gate, the NB→SVM cascade and the model file."""
