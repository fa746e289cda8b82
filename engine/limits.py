"""Every limit on what a person can ask for. Each is checked before any work is done."""

LAYERS = 32
UNITS_PER_LAYER = 1024
WEIGHTS = 250_000
EXAMPLES = 10_000
# Examples × units: the size of one pass over all the examples.
UNIT_VALUES = 2_000_000
# Examples × weights where a source's rounded figures are carried, which is scalar arithmetic.
CARRIED_TERMS = 5_000
HISTORY = 100
TEXT_CHARACTERS = 500
FILE_BYTES = 20_000_000
LINK_CHARACTERS = 2_000
LINK_BYTES_UNPACKED = 200_000
