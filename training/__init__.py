"""Builds the models that ship in the package. It is not part of the package itself."""
