"""A word's trained classifier: its features, its arrays and its store. Using one needs no scikit-learn."""
