"""The digits page: backpropagation through an MLP and LeNet-5."""
