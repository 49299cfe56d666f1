"""What is not sent at once though it changed: accidents and waves, and the answers that people give to them."""
