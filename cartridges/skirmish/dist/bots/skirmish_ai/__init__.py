"""The one player behind `easy`, `normal` and `hard`, which differ only in their style."""
