"""The proof of a report that someone else wrote."""
