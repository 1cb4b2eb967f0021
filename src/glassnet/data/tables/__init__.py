"""From a table of raw columns to the inputs and targets of a network."""
