"""Sites and pages that move to other addresses."""
