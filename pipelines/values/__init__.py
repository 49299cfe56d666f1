"""The values that every other part shares: addresses, outcomes, reasons, errors and dates."""
