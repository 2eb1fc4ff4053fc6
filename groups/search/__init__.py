"""The algorithms of expert search: the encoder, the index, and the ranking of people."""
