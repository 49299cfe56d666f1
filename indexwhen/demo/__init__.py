"""A made-up site and IndexNow endpoint on loopback, and the story that `indexwhen demo` tells with them."""
