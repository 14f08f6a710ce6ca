"""Labelled texts, made fit to train on."""
