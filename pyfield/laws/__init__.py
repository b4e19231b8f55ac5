"""What a force is: its declaration, its parameters, what its law sees and what it returns."""
