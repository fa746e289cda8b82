"""Hand-written digits: MNIST, the two networks of Mori's lecture, and their training."""
