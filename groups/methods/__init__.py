"""The methods that score a member's candidates among its peers. `table` lists them."""
