"""The name by which the manual knows the error. The code imports it from `common`."""

from common.errors import InputError

__all__ = ["InputError"]
