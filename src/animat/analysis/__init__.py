"""Statistics: plain arrays and tables in, numbers out."""
