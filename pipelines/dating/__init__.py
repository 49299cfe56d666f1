"""The rules for a page's date. They are pure, and a moment is a whole number of seconds since 1970."""
