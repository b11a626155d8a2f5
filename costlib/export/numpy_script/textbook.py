"""Each update rule as the Python that a textbook would print.

`$name` stands for a comment, which the catalogues hold under `share.script`.
"""

#: `{rate}` is the step's learning rate, `{rows}` the arguments of its gradient, and `{scaled}` puts
#: a Hessian's parameters on one scale where they need it.
UPDATE_CODE = {
    "gd": ("theta = theta - {rate} * g",),
    "momentum": ("v = MOMENTUM * v + g", "theta = theta - {rate} * v"),
    "nesterov": ("v = MOMENTUM * v + g", "theta = theta - {rate} * (g + MOMENTUM * v)"),
    "adagrad": ("s = s + g**2", "theta = theta - {rate} * g / (np.sqrt(s) + EPSILON)"),
    "rmsprop": (
        "s = RHO * s + (1 - RHO) * g**2",
        "theta = theta - {rate} * g / (np.sqrt(s) + EPSILON)",
    ),
    "adam": (
        "m = BETA1 * m + (1 - BETA1) * g",
        "v = BETA2 * v + (1 - BETA2) * g**2",
        "m_hat = m / (1 - BETA1 ** (step + 1))",
        "v_hat = v / (1 - BETA2 ** (step + 1))",
        "theta = theta - {rate} * m_hat / (np.sqrt(v_hat) + EPSILON)",
    ),
    "newton": (
        "bends, axes = np.linalg.eigh(hessian({rows}){scaled})",
        "kept = abs(bends) > FLAT  # $pseudo_inverse",
        "inverse = axes[:, kept] / bends[kept] @ axes[:, kept].T{scaled}",
        "theta = theta - {rate} * (inverse @ g.ravel()).reshape(theta.shape)",
    ),
}

BATCHES_CODE = """\
def batches():
    # $batches
    generator = np.random.default_rng(SEED)
    while True:
        order = generator.permutation(len(y))
        for first in range(0, len(y), BATCH_SIZE):
            yield order[first : first + BATCH_SIZE]"""
NEWTON_IN_A_BASIS = (
    "H = hessian({rows})",
    "theta = theta - {rate} * basis @ np.linalg.lstsq(H, basis.T @ g)[0]",
)


BATCHES_IN_ORDER = """\
def batches():
    # $batches_in_order
    while True:
        for first in range(0, len(y), BATCH_SIZE):
            yield slice(first, first + BATCH_SIZE)"""
