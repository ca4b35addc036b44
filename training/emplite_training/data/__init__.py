"""Read, divide and generate the texts that models learn from."""
