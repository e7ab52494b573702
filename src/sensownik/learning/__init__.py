"""Teaches `blend` and `neural`: from an encoder's word vectors, from a corpus, and from gold labels."""
