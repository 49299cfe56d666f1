"""What is made of a page's links, and of what they lead to."""
