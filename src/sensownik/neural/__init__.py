"""A multilingual encoder's vectors of words in context and of senses. Only `encoder` needs PyTorch."""
