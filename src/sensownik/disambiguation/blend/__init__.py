"""`blend` and `neural`: a log-linear model over signals, none of which names a lemma or an id."""
