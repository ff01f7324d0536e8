"""LDFR: networks embed the metrics, and a random forest classifies the embedding."""
