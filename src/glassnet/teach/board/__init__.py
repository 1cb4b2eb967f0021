"""How a worked solution is written down: what each layer and loss says, and in which format."""
