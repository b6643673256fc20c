"""Claims tested on stored results, and the page that shows them."""
