"""The paper's word vectors and Deep Belief Network, and the hierarchies that it learns from."""
