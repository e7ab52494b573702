"""LexCSD: gather a word's contexts, cluster them, ask for one label a cluster, and train a word model."""
