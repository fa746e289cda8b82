"""Training on a data set: runs that can be rewound and forked, and how they went."""
