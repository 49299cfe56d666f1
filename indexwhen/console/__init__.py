"""The web console of `indexwhen serve`: what needs a person, and the buttons to answer it."""
