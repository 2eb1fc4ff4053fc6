"""What the methods' scores come to: rankings, explanations, themes and clusters."""
