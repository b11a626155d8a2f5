"""What Costscape accepts. The largest table and its runs fit a 690 MB host."""

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_FEATURES = 100
MAX_CLASSES = 30
# Rows × features × classes, where a regression counts as two classes.
MAX_CELLS = 16_000_000
# Squares of these, summed over every row, still fit a float with room for a run to diverge.
LARGEST_VALUE = 1e100
SMALLEST_SPREAD = 1e-100

MAX_STEPS = 100_000
# The most that the app asks for by itself, in a first run or a cure.
MAX_CHOSEN_STEPS = 5_000
MAX_DIGITS = 12
MAX_DEGREE = 12
MAX_COMPARED = 6
MAX_PENALTY = 1e12
SMALLEST_RATE, LARGEST_RATE = 1e-300, 1e300
SMALLEST_DECAY = 1e-15
# The largest momentum, ρ or β of an optimiser.
LARGEST_MEMORY = 0.999999
SMALLEST_THRESHOLD = 1e-6
LARGEST_SEED = 2**32 - 1
MAX_RESOLUTION = 400
# Steps × parameters that a run records.
MAX_RECORDED = 2_000_000
# Multiplications in one descent, or in one search for the minimum: some tens of seconds.
MAX_WORK = 2e10

# A typed formula. Its parts bound the work that each row takes.
MAX_FORMULA_LENGTH = 400
MAX_FORMULA_DEPTH = 24
MAX_FORMULA_PARTS = 80
MAX_FORMULA_CONSTANTS = 6
MAX_CURVE_PARAMETERS = 12
MAX_VARIABLES = 6
# A network's hidden layers, and the units in each.
MAX_LAYERS, MAX_UNITS = 3, 16
