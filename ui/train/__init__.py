"""The training page: a run that can be played, rewound and forked."""
