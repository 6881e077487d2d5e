"""A catalog as the arrays that linking computes with."""
