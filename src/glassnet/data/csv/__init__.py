"""The parts of `read_csv`: the layout of a file, its header and its cells."""
