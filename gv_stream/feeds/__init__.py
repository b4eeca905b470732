"""Reading files as vendors and providers make them."""
