"""How well each method predicts people that it was not fitted to."""
