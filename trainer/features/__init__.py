"""From texts to the counts that a classifier is fitted on."""
